#include <fmt/core.h>

#include <algorithm>
#include <lockstep/world/post/post.hpp>

namespace lockstep::detail {
namespace {

using Letter = std::pair<const Channel*, Place>;

std::span<const Letter> in_order(std::vector<Letter>& letters) {
  const auto order = [](Letter letter) { return letter.first->envelope(letter.second).order(); };
  if (!std::ranges::is_sorted(letters, {}, order)) std::ranges::sort(letters, {}, order);
  return letters;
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
  listeners_.tell(&MessageListener::on_send, channel.view(place));
}

Tick Post::next_due() const {
  Tick due = never;
  for_each_channel([&](const Channel& channel) {
    if (!channel.rounds().empty()) due = std::min(due, channel.rounds().begin()->first);
  });
  return due;
}

void Post::for_each_due(Tick latest, auto visit) const {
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
  for (const auto& [channel, place] : in_order(letters)) visit(*channel, place);
}

void Post::for_each_pending(const MessageVisitor& visit) const {
  for_each_due(never, [&](const Channel& channel, Place place) { visit(channel.view(place)); });
}

void Post::begin_tick() {
  if (channels_.empty() && listeners_.empty()) return;
  if (!listeners_.empty()) {
    for_each_due(journal_.now, [&](const Channel& channel, Place place) {
      const MessageView message = channel.view(place);
      const bool dropped =
          population_.find(message.receiver) == no_slot || channel.is_withdrawn(message.id);
      listeners_.tell(&MessageListener::on_arrival, message,
                      dropped ? Fate::dropped : Fate::delivered);
    });
  }
  for_each_channel([&](Channel& channel) {
    if (channel.rounds().contains(journal_.now)) channel.deliver(population_, handlers_);
  });
  listeners_.tell(&MessageListener::on_delivery_done);
}

std::size_t Post::unread(Slot owner) const {
  std::size_t count = 0;
  for (const auto& [tag, channel] : channels_) count += channel->size(owner);
  return count;
}

void Post::for_each_unread(Slot owner, const MessageVisitor& visit) const {
  std::vector<Letter> letters;
  for (const auto& [tag, channel] : channels_) {
    if (channel->size(owner) == 0) continue;
    for (Place place = channel->first(owner); place != 0; place = channel->next(place)) {
      letters.emplace_back(channel.get(), place);
    }
  }
  for (const auto& [channel, place] : in_order(letters)) visit(channel->view(place));
}

void Post::on_dying(Address /*agent*/, Slot slot) {
  for (const auto& [tag, channel] : channels_) channel->discard(slot);
}

void Post::hash_events(Digest& digest) const {
  for_each_channel(
      [&](const Channel& channel) { digest.add("message:", channel.type, channel.sent()); });
}

void Post::recall_after(MessageId last_kept) {
  for_each_channel([&](Channel& channel) { channel.recall_after(last_kept); });
}

void Post::remark(std::vector<std::string>& remarks) const {
  for (const auto& [tag, channel] : channels_) {
    for (std::size_t type = 0; const std::size_t count : channel->never_read(population_)) {
      const std::string_view reader = population_.types()[type++]->name;
      if (count == 0) continue;
      remarks.push_back(fmt::format("No {} ever read a message of the type {}; unread: {}.", reader,
                                    channel->type, count));
    }
  }
}

}  // namespace lockstep::detail
