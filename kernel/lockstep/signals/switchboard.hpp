// Takes signals to the waits that match them: in turn under the simulation clock, and at once under
// the real-time clock.
#pragma once

#include <deque>
#include <functional>
#include <lockstep/post/post.hpp>
#include <lockstep/signals/signal_port.hpp>
#include <lockstep/signals/topics.hpp>
#include <map>

namespace lockstep {

class Switchboard {
 public:
  Switchboard(Post& post, Journal& journal) : post_(post), journal_(journal) {}

  Topics topics;

  /// Names a subject. One name always has the same type of payload.
  const SubjectRecord& subject(std::string_view name, const ValueCodec& payload);

  void send(const SubjectRecord& subject, Address sender, SkillData&& payload,
            Receivers&& receivers);

  /// Processes the oldest signal, if there is one.
  bool process_next();

  [[nodiscard]] SignalPort open_port();

  /// Sends what other threads have handed in.
  void let_in();

  /// Whether a signal is waiting, or another thread could still send one.
  [[nodiscard]] bool active() const {
    return !unprocessed_.empty() || (inbox_ && inbox_->is_open());
  }

  void for_each_pending(const std::function<void(const MessageView&)>& visit) const;
  void recall_after(MessageId last_kept);

 private:
  void process(SignalRecord& signal);
  bool offer(SignalRecord& signal, Address to);

  Post& post_;
  Journal& journal_;
  std::map<std::string, SubjectRecord, std::less<>> subjects_;
  std::deque<Ref<SignalRecord>> unprocessed_;
  Ref<SignalRecord> processed_;  // The last, to be used again once nobody holds it.
  std::shared_ptr<SignalInbox> inbox_;
};

}  // namespace lockstep
