// The messages of one payload type, from their sending until they are read. A mailbox is one queue
// in each channel, so reading by type never scans past other mail.
#pragma once

#include <lockstep/agents/population.hpp>
#include <lockstep/core/type_name.hpp>
#include <lockstep/fields/hashing.hpp>
#include <lockstep/fields/json_text.hpp>
#include <lockstep/post/message.hpp>
#include <optional>
#include <vector>

namespace lockstep {

class Channel {
 public:
  /// Where a message is stored. 0 is nowhere.
  using Place = std::uint32_t;

  explicit Channel(std::string_view type) : type(type) {}
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  virtual ~Channel() = default;

  [[nodiscard]] virtual MessageView view(Place place) const = 0;

  void enqueue(Slot owner, Place place) {
    if (owner >= queues_.size()) [[unlikely]]
      queues_.resize(owner + Chunk::size);
    Queue& queue = queues_[owner];
    // An empty queue's last is 0, whose link is scratch space: no branch to mispredict.
    next_[queue.last] = place;
    next_[place] = 0;
    queue.first = queue.last == 0 ? place : queue.first;
    queue.last = place;
  }

  [[nodiscard]] Place first(Slot owner) const {
    return owner < queues_.size() ? queues_[owner].first : 0;
  }

  [[nodiscard]] Place next(Place place) const { return next_[place]; }
  [[nodiscard]] const Envelope& envelope(Place place) const { return envelopes_[place]; }

  /// Takes out of the owner's queue the message that follows `before`, or the first if that is 0.
  void dequeue(Slot owner, Place place, Place before = 0) {
    Queue& queue = queues_[owner];
    (before == 0 ? queue.first : next_[before]) = next_[place];
    queue.last = queue.last == place ? before : queue.last;
    release(place);
  }

  void release(Place place) { vacant_.push_back(place); }

  const std::string_view type;
  Hasher sent;

 protected:
  Place claim(const Envelope& envelope) {
    if (vacant_.empty()) [[unlikely]]
      grow();
    const Place place = vacant_.back();
    vacant_.pop_back();
    envelopes_[place] = envelope;
    return place;
  }

 private:
  struct Queue {
    Place first = 0;
    Place last = 0;
  };

  void grow();

  std::vector<Envelope> envelopes_{1};
  std::vector<Place> next_{0};
  std::vector<Place> vacant_;
  std::vector<Queue> queues_;  // By slot.
};

template <Payload P>
class ChannelOf final : public Channel {
 public:
  ChannelOf() : Channel(name_of<P>()) {}

  Place store(const Envelope& envelope, P&& payload) {
    sent.add(envelope.id, envelope.sender.id, envelope.receiver.id, envelope.sent, envelope.due,
             envelope.reply_to);
    hash_value(payload, sent);
    const Place place = claim(envelope);
    if (place > payloads_.size()) [[unlikely]] {
      payloads_.push_back(std::move(payload));
    } else {
      payloads_[place - 1] = std::move(payload);
    }
    return place;
  }

  [[nodiscard]] const P& payload(Place place) const { return payloads_[place - 1]; }

  Message<P> take(Slot owner, Place place, Place before = 0) {
    dequeue(owner, place, before);
    return {envelope(place), std::move(payloads_[place - 1])};
  }

  [[nodiscard]] MessageView view(Place place) const override {
    const auto write = [](const void* payload, std::string& out) {
      append_json(*static_cast<const P*>(payload), out);
    };
    return {envelope(place), "message", type, &payload(place), write};
  }

 private:
  std::vector<P> payloads_;
};

}  // namespace lockstep
