#include <fmt/core.h>

#include <algorithm>
#include <lockstep/post/post.hpp>

namespace lockstep {
namespace {

using Letter = std::pair<const Channel*, Place>;

void visit_in_order(std::vector<Letter>& letters,
                    const std::function<void(const MessageView&)>& visit) {
  const auto order = [](Letter letter) { return letter.first->envelope(letter.second).order(); };
  if (!std::ranges::is_sorted(letters, {}, order)) std::ranges::sort(letters, {}, order);
  for (const auto& [channel, place] : letters) visit(channel->view(place));
}

}  // namespace

void Post::look_up(const void* tag, std::unique_ptr<Channel> (*make)()) {
  auto known = std::ranges::find(channels_, tag, [](const auto& entry) { return entry.first; });
  if (known == channels_.end()) {
    std::unique_ptr<Channel> channel = make();
    for (const auto& [other_tag, other] : channels_) {
      if (other->type != channel->type) continue;
      throw std::logic_error(fmt::format(
          "two payload types are called {}: give one a `static constexpr auto type_name`",
          other->type));
    }
    known = channels_.emplace(known, tag, std::move(channel));
  }
  recent_tag_ = tag;
  recent_channel_ = known->second.get();
}

void Post::refuse_delay(Tick delay) {
  throw std::invalid_argument(fmt::format(
      "a message's delay must be at least 1 and within the clock's range, not {}", delay));
}

void Post::announce(const Channel& channel, Place place) const {
  journal_.message_listeners.tell(&MessageListener::on_send, channel.view(place));
}

Tick Post::next_due() const {
  Tick due = never;
  for_each_channel([&](const Channel& channel) {
    if (!channel.rounds().empty()) due = std::min(due, channel.rounds().begin()->first);
  });
  return due;
}

void Post::deliver() {
  const auto& listeners = journal_.message_listeners;
  if (!listeners.empty()) {
    const auto tell = [&](const MessageView& message) {
      const bool dead = population_.find(message.receiver) == no_slot;
      listeners.tell(&MessageListener::on_arrival, message, dead ? Fate::dropped : Fate::delivered);
    };
    for_each_pending(tell, journal_.now);
  }
  for_each_channel([&](Channel& channel) {
    if (channel.rounds().contains(journal_.now)) channel.deliver(population_, doorbells_);
  });
  listeners.tell(&MessageListener::on_delivery_done);
}

std::size_t Post::unread(Slot owner) const {
  std::size_t count = 0;
  for (const auto& [tag, channel] : channels_) count += channel->size(owner);
  return count;
}

Channel* Post::oldest_mail(Slot owner) {
  const auto order = [owner](const Channel& channel) {
    return channel.envelope(channel.first(owner)).order();
  };
  Channel* oldest = nullptr;
  for (const auto& [tag, channel] : channels_) {
    if (channel->size(owner) > 0 && (oldest == nullptr || order(*channel) < order(*oldest)))
      oldest = channel.get();
  }
  return oldest;
}

void Post::for_each_unread(Slot owner, const std::function<void(const MessageView&)>& visit) const {
  std::vector<Letter> letters;
  for (const auto& [tag, channel] : channels_) {
    if (channel->size(owner) == 0) continue;
    for (Place place = channel->first(owner); place != 0; place = channel->next(place)) {
      letters.emplace_back(channel.get(), place);
    }
  }
  visit_in_order(letters, visit);
}

void Post::discard_mail(Slot owner) {
  for (const auto& [tag, channel] : channels_) {
    while (channel->size(owner) > 0) channel->dequeue(owner, channel->first(owner));
  }
}

void Post::recall_after(MessageId last_kept) {
  for_each_channel([&](Channel& channel) { channel.recall_after(last_kept); });
}

void Post::for_each_pending(const std::function<void(const MessageView&)>& visit,
                            Tick latest) const {
  std::vector<Letter> letters;
  for_each_channel([&](const Channel& channel) {
    for (const auto& [due, round] : channel.rounds()) {
      if (due > latest) break;
      for (const Stretch stretch : round.stretches) {
        for (Place place = stretch.first; place < stretch.end; ++place)
          letters.emplace_back(&channel, place);
      }
    }
  });
  visit_in_order(letters, visit);
}

}  // namespace lockstep
