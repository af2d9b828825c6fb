#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <lockstep/world/post/channel.hpp>

namespace lockstep::detail {

Stretch Channel::claim_room() {
  const Stretch room = places_.claim();
  if (room.end > envelopes_.size()) {
    envelopes_.resize(places_.capacity());
    next_.resize(places_.capacity());
    resize_payloads(places_.capacity());
  }
  return room;
}

void Channel::open(Tick due) {
  seal();
  open_due_ = due;
  if (open_.end < room_end_) return;
  const Stretch room = claim_room();
  open_ = {room.first, room.first};
  room_end_ = room.end;
}

Channel::Round& Channel::round_for(Tick due) {
  if (shortcuts_.size() < 2 * rounds_.size()) shortcuts_.assign(2 * shortcuts_.size(), nullptr);
  auto& shortcut = shortcuts_[due & (shortcuts_.size() - 1)];
  if (shortcut != nullptr && shortcut->first == due) return shortcut->second;
  auto round = rounds_.lower_bound(due);
  if (round == rounds_.end() || round->first != due) {
    if (spare_round_) spare_round_.key() = due;
    round = spare_round_ ? rounds_.insert(round, std::move(spare_round_))
                         : rounds_.try_emplace(round, due);
  }
  shortcut = &*round;
  return round->second;
}

void Channel::seal() {
  if (open_.first == open_.end) return;
  const Stretch sealed = std::exchange(open_, {open_.end, open_.end});
  auto& [stretches, last_sender, by_sender] = round_for(open_due_);
  stretches.push_back(sealed);
  const auto envelopes = std::span(envelopes_).subspan(sealed.first, sealed.end - sealed.first);
  by_sender = by_sender && last_sender <= envelopes.front().sender &&
              std::ranges::is_sorted(envelopes, {}, [](const Envelope& e) { return e.sender.id; });
  last_sender = envelopes.back().sender;
  hash(sealed, sent_);
}

std::span<const Place> Channel::in_order(const Round& round) {
  keys_.clear();
  for (const Stretch stretch : round.stretches) {
    for (Place place = stretch.first; place < stretch.end; ++place) {
      const __uint128_t sender = envelope(place).sender.id;
      keys_.push_back((sender << 64) | (keys_.size() << 32) | place);
    }
  }
  boost::sort::pdqsort_branchless(keys_.begin(), keys_.end());
  sorted_.assign(keys_.begin(), keys_.end());  // Their lowest bits.
  return sorted_;
}

[[gnu::always_inline]] inline void Channel::enqueue(Slot owner, Place place) {
  Queue& queue = queue_of(owner);
  // Whether a mailbox is empty cannot be predicted, so this masks and does not branch. The link of
  // place 0 is scratch space.
  const Place if_empty = Place{0} - Place{queue.size == 0};
  next_[queue.last & ~if_empty] = place;
  queue.first |= place & if_empty;
  queue.last = place;
  ++queue.size;
}

Place Channel::requeue(Slot owner, const Envelope& envelope) {
  const Stretch room = claim_room();
  for (Place spare = room.first + 1; spare < room.end; ++spare) places_.release(spare);
  const Place place = room.first;
  envelopes_[place] = envelope;

  Queue& queue = queues_[owner];
  Place* link = &queue.first;
  while (*link != 0 && envelopes_[*link].order() < envelope.order()) link = &next_[*link];
  next_[place] = std::exchange(*link, place);
  if (next_[place] == 0) queue.last = place;
  ++queue.size;
  return place;
}

void Channel::discard(Slot owner) {
  if (owner >= queues_.size()) return;
  while (size(owner) > 0) dequeue(owner, first(owner));
  queues_[owner].is_awaited = false;
}

std::vector<std::size_t> Channel::never_read(const Population& population) const {
  std::vector<std::size_t> unread(population.types().size());
  for (Slot slot = 0; slot < queues_.size(); ++slot) {
    if (size(slot) > 0) unread[population.chunk(slot).type_index] += size(slot);
  }
  for (Slot slot = 0; slot < queues_.size(); ++slot) {
    if (queues_[slot].was_read) unread[population.chunk(slot).type_index] = 0;
  }
  return unread;
}

void Channel::deliver(auto places, const Population& population,
                      std::span<ArrivalHandler* const> handlers) {
  // In a loop of their own, these look-ups overlap.
  for (Slot* found = slots_.data(); const Place place : places) {
    next_[place] = 0;
    const Slot slot = *found++ = population.find(envelope(place).receiver);
    if (slot < queues_.size()) __builtin_prefetch(&queues_[slot]);
  }
  for (const Slot* found = slots_.data(); const Place place : places) {
    Slot slot = *found++;
    if (!withdrawn_.empty() && withdrawn_.erase(envelope(place).id)) slot = no_slot;
    bool wanted = true;
    for (ArrivalHandler* handler : handlers)
      wanted = handler->on_arrival(slot, *this, place) && wanted;
    // The outside world keeps no mailbox, which nobody would empty.
    if (!wanted || slot == no_slot || slot == outside_slot) {
      places_.release(place);
      continue;
    }
    enqueue(slot, place);
  }
}

void Channel::deliver(const Population& population, std::span<ArrivalHandler* const> handlers) {
  spare_round_ = rounds_.extract(rounds_.begin());
  shortcuts_[spare_round_.key() & (shortcuts_.size() - 1)] = nullptr;
  Round& round = spare_round_.mapped();
  if (round.by_sender) {
    for (const Stretch stretch : round.stretches)
      deliver(std::views::iota(stretch.first, stretch.end), population, handlers);
  } else {
    for (std::span<const Place> rest = in_order(round); !rest.empty();) {
      const std::size_t count = std::min(rest.size(), slots_.size());
      deliver(rest.first(count), population, handlers);
      rest = rest.subspan(count);
    }
  }
  round.stretches.clear();
  round = {std::move(round.stretches), outside};
}

void Channel::recall_after(MessageId last_kept) {
  for (auto& [due, round] : rounds_) {
    for (Stretch& stretch : round.stretches) {
      while (stretch.first < stretch.end && envelope(stretch.end - 1).id > last_kept) --stretch.end;
    }
  }
}

}  // namespace lockstep::detail
