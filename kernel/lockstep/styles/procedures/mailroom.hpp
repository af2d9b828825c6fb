// Wakes the procedures that wait for mail or for the answer to a request.
#pragma once

#include <lockstep/styles/procedures/line.hpp>
#include <lockstep/world/post/skill.hpp>
#include <unordered_map>

namespace lockstep::detail {

/// The procedures that wait for one agent's mail in one channel.
struct MailLine : Line {
  Channel* channel = nullptr;  ///< Null once the agent is dead.
  Slot owner = no_slot;
};

/// Where the answer to one request goes, in place of the mailbox.
struct AnswerLine : Line {
  std::optional<Boxed> result;
};

class Mailroom final : private ArrivalHandler {
 public:
  explicit Mailroom(Post& post) : answers_(post.channel_of<Answer>()) { post.add_handler(*this); }

  Ref<MailLine> line_for(AgentRef agent, Channel& channel);
  Ref<AnswerLine> line_for_answer(const Receipt& request);
  /// Closes the lines of an agent that has died, or those of `anyone`.
  void close(Address agent);

 private:
  bool on_arrival(Slot receiver, const Channel& channel, Place place) override;

  const ChannelOf<Answer>& answers_;
  std::unordered_map<std::int64_t, std::vector<Ref<MailLine>>> mail_lines_;
  std::unordered_map<MessageId, Ref<AnswerLine>> answer_lines_;
};

}  // namespace lockstep::detail
