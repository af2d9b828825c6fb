#include <fmt/core.h>

#include <algorithm>
#include <lockstep/post/post.hpp>

namespace lockstep {

void Channel::grow() {
  if (next_.size() == std::numeric_limits<Place>::max()) {
    throw std::length_error(fmt::format("too many unread {} messages", type));
  }
  vacant_.push_back(static_cast<Place>(next_.size()));
  next_.emplace_back();
  envelopes_.emplace_back();
}

Channel& Post::add_channel(const void* tag, std::unique_ptr<Channel> (*make)()) {
  std::unique_ptr<Channel> channel = make();
  for (const auto& [other_tag, other] : channels_) {
    if (other->type == channel->type) {
      throw std::logic_error(fmt::format(
          "two payload types are called {}: give one a `static constexpr auto type_name`",
          channel->type));
    }
  }
  return *channels_.emplace_back(tag, std::move(channel)).second;
}

void Post::refuse_delay(Tick delay) {
  throw std::invalid_argument(fmt::format(
      "a message's delay must be at least 1 and within the clock's range, not {}", delay));
}

void Post::open_round(Tick due) {
  auto round = rounds_.lower_bound(due);
  if (round == rounds_.end() || round->first != due) {
    if (spare_round_) {
      spare_round_.key() = due;
      round = rounds_.insert(round, std::move(spare_round_));
    } else {
      round = rounds_.try_emplace(round, due);
    }
  }
  open_round_ = &round->second;
  open_due_ = due;
}

void Post::deliver() {
  if (next_due() != journal_.now) return;
  spare_round_ = rounds_.extract(rounds_.begin());
  open_due_ = -1;
  std::vector<Letter>& letters = spare_round_.mapped();
  if (!std::ranges::is_sorted(letters, {}, &Letter::sender)) {
    std::ranges::stable_sort(letters, {}, &Letter::sender);
  }
  for (const Letter& letter : letters) {
    const Slot slot = population_.find(letter.receiver);
    for (MessageListener* listener : journal_.message_listeners) {
      listener->on_arrival(letter.channel->view(letter.place),
                           slot == no_slot ? Fate::dropped : Fate::delivered);
    }
    // The outside world keeps no mailbox, which nobody would empty.
    if (slot == no_slot || letter.receiver == outside) {
      letter.channel->release(letter.place);
    } else {
      letter.channel->enqueue(slot, letter.place);
    }
  }
  letters.clear();
  for (MessageListener* listener : journal_.message_listeners) listener->on_delivery_done();
}

std::size_t Post::unread(Slot owner) const {
  std::size_t count = 0;
  for_each_channel([&](const Channel& channel) {
    for (auto place = channel.first(owner); place != 0; place = channel.next(place)) ++count;
  });
  return count;
}

void Post::discard_mail(Slot owner) {
  for (const auto& [tag, channel] : channels_) {
    while (const Channel::Place place = channel->first(owner)) channel->dequeue(owner, place);
  }
}

void Post::recall_after(MessageId last_kept) {
  for (auto& [due, letters] : rounds_) {
    std::erase_if(letters, [&](const Letter& letter) {
      return letter.channel->envelope(letter.place).id > last_kept;
    });
  }
}

void Post::for_each_pending(const std::function<void(const MessageView&)>& visit) const {
  for (const auto& [due, letters] : rounds_) {
    for (const Letter& letter : letters) visit(letter.channel->view(letter.place));
  }
}

}  // namespace lockstep
