#include <fmt/core.h>

#include <lockstep/core/errors.hpp>
#include <lockstep/styles/procedures/switchboard.hpp>

namespace lockstep::detail {
namespace {

// A signal is recorded once for each receiver, or once if it has none.
std::size_t rows_of(const SignalRecord& signal) {
  return std::max<std::size_t>(signal.receivers.all().size(), 1);
}

MessageView view(const SignalRecord& signal, std::size_t row) {
  const auto receivers = signal.receivers.all();
  const auto write = [](const void* record, std::string& out) {
    const auto& held = *static_cast<const SignalRecord*>(record);
    held.subject->payload->write_json(held.payload, out);
  };
  return {{signal.id + static_cast<MessageId>(row), signal.sender,
           receivers.empty() ? anyone : receivers[row], signal.sent, signal.sent},
          "signal",
          signal.subject->name,
          &signal,
          write};
}

}  // namespace

const SubjectRecord& Switchboard::subject(std::string_view name, const ValueCodec& payload) {
  if (name.empty()) throw std::invalid_argument("a subject needs a name");
  auto known = subjects_.find(name);
  if (known == subjects_.end()) {
    known =
        subjects_.emplace(name, SubjectRecord{std::string(name), hash_text(name), &payload}).first;
  }
  if (known->second.payload != &payload) {
    throw std::logic_error(
        fmt::format("the subject '{}' was named before with another type", name));
  }
  return known->second;
}

void Switchboard::send(const SubjectRecord& subject, Address sender, Boxed&& payload,
                       Receivers&& receivers) {
  Ref<SignalRecord> signal =
      processed_ && processed_->use_count() == 1 ? std::move(processed_) : new SignalRecord;
  signal->subject = &subject;
  signal->sender = sender;
  signal->receivers = std::move(receivers);
  signal->payload = std::move(payload);
  signal->sent = journal_.now;
  signal->id = post_.take_ids(rows_of(*signal));
  sent_.add(signal->id, signal->sent, sender.id, subject.key, signal->receivers.all().size());
  for (const Address receiver : signal->receivers.all()) sent_.add(receiver.id);
  subject.payload->hash(signal->payload, sent_);
  if (!listeners_.empty()) {
    for (std::size_t row = 0; row < rows_of(*signal); ++row)
      listeners_.tell(&MessageListener::on_send, view(*signal, row));
  }
  journal_.realtime ? process(*signal) : unprocessed_.push_back(std::move(signal));
}

bool Switchboard::process_next() {
  if (unprocessed_.empty()) return false;
  Ref<SignalRecord> signal = std::move(unprocessed_.front());
  unprocessed_.pop_front();
  process(*signal);
  processed_ = std::move(signal);
  return true;
}

void Switchboard::process(SignalRecord& signal) {
  journal_.gate.closed(Gate::Closure::for_evaluator, [&] { deliver(signal); });
}

void Switchboard::deliver(SignalRecord& signal) {
  const bool taken_for_all = offer(signal, anyone);
  const auto receivers = signal.receivers.all();
  for (std::size_t row = 0; row < rows_of(signal); ++row) {
    const bool taken = (!receivers.empty() && offer(signal, receivers[row])) || taken_for_all;
    if (listeners_.empty()) continue;
    listeners_.tell(&MessageListener::on_arrival, view(signal, row),
                    taken ? Fate::delivered : Fate::dropped);
  }
}

bool Switchboard::offer(SignalRecord& signal, Address to) {
  bool taken = false;
  topics.for_each_match(signal, to, [&](Topic& topic) {
    // Those that go back in do so at the end, so one round stops at the present last.
    for (const Wait* last = topic.waits.empty() ? nullptr : &topic.waits.back();
         last != nullptr && !topic.waits.empty();) {
      Wait& wait = topic.waits.front();
      topic.waits.pop_front();
      if (&wait == last) last = nullptr;
      try {
        taken = wait.offer(signal) || taken;
      } catch (...) {
        blame(wait.owner(), "evaluator");
      }
    }
  });
  return taken;
}

SignalPort Switchboard::open_port() {
  if (!journal_.realtime)
    throw InputError("other threads can send signals only under the real-time clock");
  if (!inbox_) inbox_ = std::make_shared<SignalInbox>();
  return SignalPort(inbox_);
}

void Switchboard::let_in() {
  if (!inbox_) return;
  for (SignalInbox::Entry& entry : inbox_->take_all()) {
    send(*entry.subject, outside, std::move(entry.payload), std::move(entry.receivers));
  }
}

void Switchboard::for_each_pending(const MessageVisitor& visit) const {
  for (const Ref<SignalRecord>& signal : unprocessed_) {
    for (std::size_t row = 0; row < rows_of(*signal); ++row) visit(view(*signal, row));
  }
}

void Switchboard::recall_after(MessageId last_kept) {
  std::erase_if(unprocessed_,
                [&](const Ref<SignalRecord>& signal) { return signal->id > last_kept; });
}

}  // namespace lockstep::detail
