// Takes signals to the waits that match them: in turn under the simulation clock, and at once under
// the real-time clock.
#pragma once

#include <deque>
#include <functional>
#include <lockstep/styles/procedures/signal_port.hpp>
#include <lockstep/styles/procedures/topics.hpp>
#include <lockstep/world/post/post.hpp>
#include <map>

namespace lockstep::detail {

class Switchboard {
 public:
  Switchboard(Post& post, Journal& journal) : post_(post), journal_(journal) {}

  Topics topics;

  /// Names a subject. One name always has the same type of payload.
  const SubjectRecord& subject(std::string_view name, const ValueCodec& payload);

  void send(const SubjectRecord& subject, Address sender, Boxed&& payload, Receivers&& receivers);

  [[nodiscard]] const Hasher& sent() const { return sent_; }
  [[nodiscard]] bool has_unprocessed() const { return !unprocessed_.empty(); }
  /// Processes the oldest signal, if there is one.
  bool process_next();

  [[nodiscard]] SignalPort open_port();

  /// Sends what other threads have handed in.
  void let_in();

  /// Whether a signal is waiting, or another thread could still send one.
  [[nodiscard]] bool active() const {
    return !unprocessed_.empty() || (inbox_ && inbox_->is_open());
  }

  void for_each_pending(const MessageVisitor& visit) const;
  void recall_after(MessageId last_kept);

 private:
  void process(SignalRecord& signal);
  void deliver(SignalRecord& signal);
  bool offer(SignalRecord& signal, Address to);

  Post& post_;
  Journal& journal_;
  Listeners<MessageListener> listeners_ = journal_.listeners<MessageListener>();
  Hasher sent_;
  std::map<std::string, SubjectRecord, std::less<>> subjects_;
  std::deque<Ref<SignalRecord>> unprocessed_;
  Ref<SignalRecord> processed_;  // The last, to be used again once nobody holds it.
  std::shared_ptr<SignalInbox> inbox_;
};

}  // namespace lockstep::detail
