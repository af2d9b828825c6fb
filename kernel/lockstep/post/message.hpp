// A message: an envelope and a typed payload.
#pragma once

#include <array>
#include <cstdint>
#include <lockstep/core/identity.hpp>
#include <lockstep/core/outcome.hpp>
#include <lockstep/fields/fields.hpp>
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

/// A payload that hashes, names and writes itself, as requests and answers do.
template <class T>
concept SelfDescribing = requires(const T& payload) { payload.subject(), T::kind; };

/// A struct that declares its `fields`, as an agent does, or one that is empty.
template <class T>
concept Payload = std::is_class_v<T> && std::movable<T> && std::default_initializable<T> &&
                  (HasFields<T> || std::is_empty_v<T> || SelfDescribing<T>);

template <Payload P>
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

  void append_payload(std::string& json) const { write_json(payload, json); }
};

}  // namespace lockstep
