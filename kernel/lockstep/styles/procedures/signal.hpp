// A signal has a subject, a sender, receivers and a typed payload. It takes no time and is not
// kept: every wait and queue that matches it gets it, and otherwise it is lost.
#pragma once

#include <limits>
#include <lockstep/styles/procedures/strand.hpp>
#include <lockstep/values/input/codec.hpp>
#include <lockstep/world/post/message.hpp>
#include <span>
#include <vector>

namespace lockstep {

namespace detail {

struct SubjectRecord {
  std::string name;
  std::uint64_t key = 0;  ///< Stands for the name in digests.
  const ValueCodec* payload = nullptr;
};

}  // namespace detail

/// A handle from sim.subject<Payload>(name). It is cheap to copy.
template <class P = Nothing>
class Subject {
 public:
  constexpr Subject() = default;
  explicit Subject(const detail::SubjectRecord& record) : record_(&record) {}

  /// Null for any_subject.
  [[nodiscard]] const detail::SubjectRecord* record() const {
    if (record_ == nullptr && !std::is_void_v<P>)
      throw std::logic_error("a Subject was used before sim.subject() named it");
    return record_;
  }

 private:
  const detail::SubjectRecord* record_ = nullptr;
};

/// For waiting by sender, receiver or evaluator alone.
inline constexpr Subject<void> any_subject;

/// What a wait asks of a signal, besides its subject.
struct Match {
  Address from = anyone;
  Address to = anyone;  ///< Must be among its receivers.
  detail::Ticks timeout = never;
};

/// None, one or several addresses. They are data to match on, and need not be alive.
class Receivers {
 public:
  Receivers() = default;
  Receivers(Address one) : one_(one) {}
  Receivers(std::vector<Address> several) : several_(std::move(several)) {}
  Receivers(std::initializer_list<Address> several) : several_(several) {}

  [[nodiscard]] std::span<const Address> all() const {
    return one_ == anyone ? several_ : std::span(&one_, 1);
  }

 private:
  Address one_ = anyone;
  std::vector<Address> several_;
};

namespace detail {

struct SignalRecord : Counted<SignalRecord> {
  const SubjectRecord* subject = nullptr;
  Address sender;
  Receivers receivers;
  Boxed payload;
  Tick sent = 0;
  MessageId id = 0;  ///< Of its first row in `messages`: it has one for each receiver.
};

}  // namespace detail

/// A signal that has been received. It is false if the wait timed out.
template <class P = Nothing>
class Signal {
 public:
  Signal() = default;
  explicit Signal(detail::Ref<detail::SignalRecord> record) : record_(std::move(record)) {}

  explicit operator bool() const { return record_ != nullptr; }

  [[nodiscard]] const std::string& subject() const { return record().subject->name; }
  [[nodiscard]] Address sender() const { return record().sender; }
  [[nodiscard]] std::span<const Address> receivers() const { return record().receivers.all(); }
  [[nodiscard]] MessageId id() const { return record().id; }
  [[nodiscard]] Tick sent() const { return record().sent; }

  [[nodiscard]] const auto& payload() const
    requires(!std::is_void_v<P>)
  {
    return record().payload.template as<P>();
  }

  /// Of a signal with any subject: its payload if it has this one, or null.
  template <class Q>
  [[nodiscard]] const Q* payload_if(Subject<Q> wanted) const {
    return record().subject == wanted.record() ? &record().payload.template as<Q>() : nullptr;
  }

 private:
  [[nodiscard]] const detail::SignalRecord& record() const {
    if (!record_) throw std::logic_error("there is no signal, because the wait timed out");
    return *record_;
  }

  detail::Ref<detail::SignalRecord> record_;
};

}  // namespace lockstep
