#include <algorithm>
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

void Channel::seal() {
  if (open_.first == open_.end) return;
  const Stretch sealed = std::exchange(open_, {open_.end, open_.end});
  auto round = rounds_.lower_bound(open_due_);
  if (round == rounds_.end() || round->first != open_due_) {
    if (spare_round_) {
      spare_round_.key() = open_due_;
      round = rounds_.insert(round, std::move(spare_round_));
    } else {
      round = rounds_.try_emplace(round, open_due_);
    }
  }
  auto& [stretches, last_sender, by_sender] = round->second;
  stretches.push_back(sealed);
  const auto envelopes = std::span(envelopes_).subspan(sealed.first, sealed.end - sealed.first);
  by_sender = by_sender && last_sender <= envelopes.front().sender &&
              std::ranges::is_sorted(envelopes, {}, [](const Envelope& e) { return e.sender.id; });
  last_sender = envelopes.back().sender;
  hash(sealed, sent_);
}

void Channel::sort(Round& round) const {
  std::vector<std::pair<Address, Place>> senders;
  for (const Stretch stretch : round.stretches) {
    for (Place place = stretch.first; place < stretch.end; ++place) {
      senders.emplace_back(envelope(place).sender, place);
    }
  }
  std::ranges::stable_sort(senders, {}, [](const auto& entry) { return entry.first.id; });
  round.stretches.clear();
  for (const auto& [sender, place] : senders) round.stretches.push_back({place, place + 1});
}

void Channel::enqueue(Slot owner, Place place) {
  Queue& queue = queues_[owner];
  // Whether a mailbox is empty cannot be predicted, so this masks and does not branch. The link of
  // place 0 is scratch space.
  const Place if_empty = Place{0} - Place{queue.size == 0};
  next_[queue.last & ~if_empty] = place;
  queue = {queue.first | (place & if_empty), place, queue.size + 1};
}

void Channel::deliver(const Population& population, std::span<Doorbell* const> doorbells) {
  spare_round_ = rounds_.extract(rounds_.begin());
  Round& round = spare_round_.mapped();
  if (!round.by_sender) sort(round);
  for (const Stretch stretch : round.stretches) {
    // In a loop of their own, these look-ups overlap.
    for (Place place = stretch.first; place < stretch.end; ++place) {
      next_[place] = 0;
      const Slot slot = slots_[place - stretch.first] = population.find(envelope(place).receiver);
      if (slot < queues_.size()) __builtin_prefetch(&queues_[slot]);
    }
    for (Place place = stretch.first; place < stretch.end; ++place) {
      const Slot slot = slots_[place - stretch.first];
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
