#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <lockstep/post/channel.hpp>

namespace lockstep {

void Channel::open(Tick due) {
  seal();
  open_due_ = due;
  if (open_.end < room_end_) return;
  const Stretch room = places_.claim();
  open_ = {room.first, room.first};
  room_end_ = room.end;
  if (room.end > envelopes_.size()) {
    envelopes_.resize(places_.capacity());
    next_.resize(places_.capacity());
    resize_payloads(places_.capacity());
  }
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

void Channel::enqueue(Slot owner, Place place) {
  Queue& queue = queues_[owner];
  // Whether a mailbox is empty cannot be predicted, so this masks and does not branch. The link of
  // place 0 is scratch space.
  const Place if_empty = Place{0} - Place{queue.size == 0};
  next_[queue.last & ~if_empty] = place;
  queue = {queue.first | (place & if_empty), place, queue.size + 1};
}

void Channel::deliver(auto places, const Population& population,
                      std::span<Doorbell* const> doorbells) {
  // In a loop of their own, these look-ups overlap.
  for (Slot* found = slots_.data(); const Place place : places) {
    next_[place] = 0;
    const Slot slot = *found++ = population.find(envelope(place).receiver);
    if (slot < queues_.size()) __builtin_prefetch(&queues_[slot]);
  }
  for (const Slot* found = slots_.data(); const Place place : places) {
    const Slot slot = *found++;
    bool wanted = true;
    for (Doorbell* doorbell : doorbells) wanted = doorbell->ring(slot, *this, place) && wanted;
    // The outside world keeps no mailbox, which nobody would empty.
    if (!wanted || slot == no_slot || slot == outside_slot) {
      places_.release(place);
      continue;
    }
    if (slot >= queues_.size()) [[unlikely]]
      queues_.resize(slot + Chunk::size);
    enqueue(slot, place);
  }
}

void Channel::deliver(const Population& population, std::span<Doorbell* const> doorbells) {
  spare_round_ = rounds_.extract(rounds_.begin());
  shortcuts_[spare_round_.key() & (shortcuts_.size() - 1)] = nullptr;
  Round& round = spare_round_.mapped();
  if (round.by_sender) {
    for (const Stretch stretch : round.stretches)
      deliver(std::views::iota(stretch.first, stretch.end), population, doorbells);
  } else {
    for (std::span<const Place> rest = in_order(round); !rest.empty();) {
      const std::size_t count = std::min(rest.size(), slots_.size());
      deliver(rest.first(count), population, doorbells);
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

}  // namespace lockstep
