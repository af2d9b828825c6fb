// A message: an envelope and a typed payload.
#pragma once

#include <array>
#include <cstdint>
#include <lockstep/core/identity.hpp>
#include <lockstep/core/outcome.hpp>
#include <lockstep/core/type_name.hpp>
#include <lockstep/values/fields/fields.hpp>
#include <string>
#include <string_view>
#include <tuple>

namespace lockstep {

/// Counts from 1 in the order of sending. Each recipient of a broadcast gets an id of its own.
using MessageId = std::int64_t;

struct Envelope {
  MessageId id = 0;
  Address sender{};
  Address receiver{};
  Tick sent = 0;
  Tick due = 0;
  MessageId reply_to = 0;  ///< 0 unless this is a reply.

  /// Messages arrive in ascending order of this.
  [[nodiscard]] std::tuple<Tick, Address, MessageId> order() const { return {due, sender, id}; }
};

namespace detail {

/// A payload that hashes, names and writes itself, as requests and answers do.
template <class T>
concept SelfDescribing = requires(const T& payload) { payload.subject(), T::kind; };

/// A struct that declares its `fields`, as an agent does, or one that is empty.
template <class T>
concept Payload = std::is_class_v<T> && std::movable<T> && std::default_initializable<T> &&
                  (HasFields<T> || std::is_empty_v<T> || SelfDescribing<T>);

template <class T>
consteval bool insist_on_payload() {
  static_assert(
      Payload<T>,
      "a message is a default-constructible struct that declares its `fields`, or an empty one");
  return true;
}

/// A payload, or a plain error.
template <class T>
concept Sendable = insist_on_payload<T>();

/// Its address identifies a type without a global counter.
template <class P>
inline constexpr std::string_view tag_of = type_name_of<P>();

}  // namespace detail

template <detail::Payload P>
struct Message : Envelope {
  P payload;
};

/// What a sender learns: whether the message left and, if so, its id and receiver.
struct Receipt {
  Outcome outcome = Outcome::ok;
  MessageId id = 0;
  Address receiver{};  ///< Left out for a broadcast.

  explicit operator bool() const { return outcome == Outcome::ok; }
};

enum class Fate : std::uint8_t { delivered, dropped, pending };

constexpr auto enum_names(Fate /*tag*/) { return std::array{"delivered", "dropped", "pending"}; }

/// A message of any type as a watcher sees it, valid during the call that shows it.
struct MessageView : Envelope {
  std::string_view kind;
  std::string_view subject;
  const void* payload = nullptr;
  void (*write_json)(const void* payload, std::string& out) = nullptr;
  const void* tag = nullptr;  ///< Of the payload's type.

  /// Null for a message of another type, and for a signal.
  template <detail::Sendable P>
  [[nodiscard]] const P* payload_if() const {
    return tag == &detail::tag_of<P> ? static_cast<const P*>(payload) : nullptr;
  }

  void append_payload(std::string& json) const { write_json(payload, json); }
};

/// A watcher that also derives from this hears of each message as it leaves and as it arrives.
class MessageListener {
 public:
  virtual void on_send(const MessageView& /*message*/) {}
  virtual void on_arrival(const MessageView& /*message*/, Fate /*fate*/) {}
  /// Everything due in this tick has arrived, and no agent has acted on it yet.
  virtual void on_delivery_done() {}

 protected:
  ~MessageListener() = default;
};

}  // namespace lockstep
