// The messages of one payload type, from their sending until they are read. A mailbox is one queue
// in each channel, so reading by type never scans past other mail.
//
// Sending only writes the message. Messages that lie side by side and are due together form a
// stretch, and are hashed, scheduled and delivered a stretch at a time.
#pragma once

#include <cstring>
#include <lockstep/core/type_name.hpp>
#include <lockstep/values/fields/hashing.hpp>
#include <lockstep/values/fields/json_text.hpp>
#include <lockstep/world/agents/population.hpp>
#include <lockstep/world/post/message.hpp>
#include <lockstep/world/post/places.hpp>
#include <map>
#include <vector>

namespace lockstep::detail {

class Channel;

/// Lets a part act on arrivals, without polling mailboxes.
class ArrivalHandler {
 public:
  /// Says whether the message goes into the mailbox. `receiver` is no_slot if the message is
  /// dropped.
  virtual bool on_arrival(Slot receiver, const Channel& channel, Place place) = 0;

 protected:
  ~ArrivalHandler() = default;
};

class Channel {
 public:
  /// The messages that are due at one tick.
  struct Round {
    std::vector<Stretch> stretches;  ///< In order of id.
    Address last_sender;
    bool by_sender = true;  ///< Often so, since agents mostly run in order of id.
  };

  explicit Channel(std::string_view type) : type(type) {}
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  virtual ~Channel() = default;

  const std::string_view type;

  [[nodiscard]] virtual MessageView view(Place place) const = 0;
  [[nodiscard]] const Envelope& envelope(Place place) const { return envelopes_[place]; }

  // In flight.

  /// Hashes and schedules what has been sent since the last call. The next four need it done.
  void seal();
  [[nodiscard]] const Hasher& sent() const { return sent_; }
  [[nodiscard]] const std::map<Tick, Round>& rounds() const { return rounds_; }

  /// Moves the earliest round to its recipients' mailboxes, by sender and then by id.
  void deliver(const Population& population, std::span<ArrivalHandler* const> handlers);

  /// Has a message in flight dropped when it is due.
  void withdraw(MessageId message) { withdrawn_.insert(message); }
  [[nodiscard]] bool is_withdrawn(MessageId message) const { return withdrawn_.contains(message); }

  /// Forgets the messages in flight that were sent after this one.
  void recall_after(MessageId last_kept);

  // In mailboxes.

  [[nodiscard]] std::uint32_t size(Slot owner) const {
    return owner < queues_.size() ? queues_[owner].size : 0;
  }

  /// Of a queue that is not empty.
  [[nodiscard]] Place first(Slot owner) const { return queues_[owner].first; }
  [[nodiscard]] Place next(Place place) const { return next_[place]; }

  /// Takes a message out of the owner's queue. It follows `before`, or is first if that is 0.
  void dequeue(Slot owner, Place place, Place before = 0) {
    unlink(owner, place, before);
    places_.release(place);
  }

  /// Empties the queue of an agent that has died.
  void discard(Slot owner);

  /// Notes that the owner has a procedure that reads this channel.
  void note_awaited(Slot owner) { queue_of(owner).is_awaited = true; }
  [[nodiscard]] bool is_awaited(Slot owner) const {
    return owner < queues_.size() && queues_[owner].is_awaited;
  }

  /// For each type of agent, by its index: how many messages wait unread, if no agent of that type
  /// has ever read one.
  [[nodiscard]] std::vector<std::size_t> never_read(const Population& population) const;

 protected:
  void note_read(Slot owner) { queues_[owner].was_read = true; }

  /// Finds room for a message that was taken, and returns it to its place in the owner's queue.
  Place requeue(Slot owner, const Envelope& envelope);

  /// Takes the owner's first message, while other threads do so for other owners.
  Place dequeue_concurrently(Slot owner) {
    const Place place = first(owner);
    unlink(owner, place, 0);
    places_.release_concurrently(place);
    return place;
  }

  Place claim(const Envelope& envelope) {
    if (envelope.due != open_due_ || open_.end == room_end_) [[unlikely]]
      open(envelope.due);
    envelopes_[open_.end] = envelope;
    return open_.end++;
  }

 private:
  struct alignas(16) Queue {
    Place first = 0;
    Place last = 0;  // Means nothing while the queue is empty.
    std::uint32_t size = 0;
    bool is_awaited = false;
    bool was_read = false;  // By any agent that has had this slot. All are of one type.
  };

  virtual void resize_payloads(std::size_t count) = 0;
  virtual void hash(Stretch stretch, Hasher& hasher) const = 0;

  void unlink(Slot owner, Place place, Place before) {
    Queue& queue = queues_[owner];
    (before == 0 ? queue.first : next_[before]) = next_[place];
    if (before != 0 && queue.last == place) queue.last = before;
    --queue.size;
  }

  Queue& queue_of(Slot owner) {
    if (owner >= queues_.size()) [[unlikely]]
      queues_.resize(owner + Chunk::size);
    return queues_[owner];
  }

  Stretch claim_room();
  void open(Tick due);
  Round& round_for(Tick due);
  std::span<const Place> in_order(const Round& round);
  void deliver(auto places, const Population& population,
               std::span<ArrivalHandler* const> handlers);
  void enqueue(Slot owner, Place place);

  Stretch open_;        // Sent, but not yet sealed.
  Place room_end_ = 0;  // The open stretch can grow up to here.
  Tick open_due_ = 0;
  std::vector<Envelope> envelopes_;
  std::vector<Place> next_;
  std::vector<Queue> queues_;  // By slot.
  Places places_;
  std::map<Tick, Round> rounds_;
  std::map<Tick, Round>::node_type spare_round_;
  std::vector<std::map<Tick, Round>::pointer> shortcuts_{4};  // By the low bits of the tick.
  std::vector<__uint128_t> keys_;                             // Scratch space for sorting.
  std::vector<Place> sorted_;
  std::array<Slot, longest_stretch> slots_{};  // Of the recipients of the stretch being delivered.
  IdSet withdrawn_;
  Hasher sent_;
};

template <Payload P>
class ChannelOf final : public Channel {
 public:
  ChannelOf() : Channel(type_name_of<P>()) {}

  Place store(const Envelope& envelope, P&& payload) {
    const Place place = claim(envelope);
    payloads_[place] = std::move(payload);
    return place;
  }

  [[nodiscard]] const P& payload(Place place) const { return payloads_[place]; }

  Message<P> take(Slot owner, Place place, Place before = 0) {
    dequeue(owner, place, before);
    note_read(owner);
    return {envelope(place), std::move(payloads_[place])};
  }

  Message<P> take_concurrently(Slot owner) {
    const Place place = dequeue_concurrently(owner);
    note_read(owner);
    return {envelope(place), std::move(payloads_[place])};
  }

  void put_back(Slot owner, Message<P> message) {
    const Place place = requeue(owner, message);
    payloads_[place] = std::move(message.payload);
  }

  [[nodiscard]] MessageView view(Place place) const override {
    const P& held = payload(place);
    if constexpr (SelfDescribing<P>) {
      return {envelope(place),
              P::kind,
              held.subject(),
              &held,
              [](const void* payload, std::string& out) {
                static_cast<const P*>(payload)->write_json(out);
              },
              &tag_of<P>};
    } else {
      return {envelope(place),
              "message",
              type,
              &held,
              [](const void* payload, std::string& out) {
                append_json(*static_cast<const P*>(payload), out);
              },
              &tag_of<P>};
    }
  }

 private:
  void resize_payloads(std::size_t count) override { payloads_.resize(count); }

  void hash(Stretch stretch, Hasher& hasher) const override {
    static_assert(std::has_unique_object_representations_v<Envelope>, "padding must not be hashed");
    for (Place place = stretch.first; place < stretch.end; ++place) {
      std::memcpy(hasher.extend(sizeof(Envelope) / sizeof(std::uint64_t)), &envelope(place),
                  sizeof(Envelope));
      if constexpr (SelfDescribing<P>) {
        payload(place).hash(hasher);
      } else {
        hash_value(payload(place), hasher);
      }
    }
  }

  std::vector<P> payloads_;
};

}  // namespace lockstep::detail
