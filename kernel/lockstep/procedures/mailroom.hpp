// Wakes the procedures that wait for mail or for the answer to a request.
#pragma once

#include <lockstep/post/post.hpp>
#include <lockstep/procedures/line.hpp>
#include <lockstep/tasks/skill.hpp>
#include <unordered_map>

namespace lockstep {

class Mailroom final : public Doorbell {
 public:
  /// Where the answer to one request goes, in place of the mailbox.
  struct Pigeonhole : Line {
    std::optional<SkillData> result;
  };

  explicit Mailroom(Post& post) : answers_(post.channel_of<Answer>()) { post.add_doorbell(*this); }

  /// Those who wait for an agent's mail in one channel.
  Ref<Line> line_for(Address agent, const Channel& channel);
  void expect_answer(MessageId request, Ref<Pigeonhole> pigeonhole);
  void forget(Address agent) { lines_.erase(agent.id); }

 private:
  bool ring(Slot receiver, const Channel& channel, Place place) override;

  const ChannelOf<Answer>& answers_;
  std::unordered_map<std::int64_t, std::vector<std::pair<const Channel*, Ref<Line>>>> lines_;
  std::unordered_map<MessageId, Ref<Pigeonhole>> pigeonholes_;
};

}  // namespace lockstep
