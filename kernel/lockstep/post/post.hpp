// Carries messages from their sending to their recipients' mailboxes, in a channel for each type.
#pragma once

#include <functional>
#include <lockstep/post/channel.hpp>
#include <lockstep/watching/journal.hpp>
#include <memory>

namespace lockstep {

class Post {
 public:
  Post(const Population& population, Journal& journal)
      : population_(population), journal_(journal) {}

  template <Payload P>
  ChannelOf<P>& channel_of() {
    if (recent_tag_ != &tag_of<P>) [[unlikely]]
      look_up(&tag_of<P>, make_channel<P>);
    return static_cast<ChannelOf<P>&>(*recent_channel_);
  }

  /// Null if there is none yet. Unlike channel_of(), it is safe on several threads.
  template <Payload P>
  [[nodiscard]] ChannelOf<P>* find_channel() const {
    for (const auto& [tag, channel] : channels_) {
      if (tag == &tag_of<P>) return static_cast<ChannelOf<P>*>(channel.get());
    }
    return nullptr;
  }

  /// When a message that is sent now with this delay is due.
  [[nodiscard]] Tick due_after(Tick delay) const {
    if (delay < 1 || journal_.now >= never - delay) [[unlikely]]
      refuse_delay(delay);
    return journal_.now + delay;
  }

  template <Payload P>
  MessageId send(Address sender, Address receiver, P payload, Tick due, MessageId reply_to = 0) {
    ChannelOf<P>& channel = channel_of<P>();
    const MessageId id = ++last_id_;
    const Place place =
        channel.store({id, sender, receiver, journal_.now, due, reply_to}, std::move(payload));
    if (!journal_.message_listeners.empty()) announce(channel, place);
    return id;
  }

  [[nodiscard]] Tick next_due() const;
  [[nodiscard]] MessageId last_id() const { return last_id_; }

  /// The first of some consecutive ids for signals, which are numbered along with messages.
  MessageId take_ids(std::size_t count) {
    return std::exchange(last_id_, last_id_ + static_cast<MessageId>(count)) + 1;
  }

  /// Delivers what is due now.
  void deliver();

  void add_doorbell(Doorbell& doorbell) { doorbells_.push_back(&doorbell); }

  [[nodiscard]] std::size_t unread(Slot owner) const;

  /// The channel of the owner's oldest unread message, or null.
  Channel* oldest_mail(Slot owner);

  /// Visits the owner's unread messages, oldest first.
  void for_each_unread(Slot owner, const std::function<void(const MessageView&)>& visit) const;

  void discard_mail(Slot owner);

  /// Forgets the messages in flight that were sent after this one.
  void recall_after(MessageId last_kept);

  /// Visits the messages in flight that are due by `latest`, in the order of delivery.
  void for_each_pending(const std::function<void(const MessageView&)>& visit,
                        Tick latest = never) const;

  /// Visits the channels, sealed.
  void for_each_channel(auto visit) const {
    for (const auto& [tag, channel] : channels_) {
      channel->seal();
      visit(*channel);
    }
  }

 private:
  template <Payload P>
  static std::unique_ptr<Channel> make_channel() {
    return std::make_unique<ChannelOf<P>>();
  }

  void look_up(const void* tag, std::unique_ptr<Channel> (*make)());
  void announce(const Channel& channel, Place place) const;
  [[noreturn]] static void refuse_delay(Tick delay);

  const Population& population_;
  Journal& journal_;
  std::vector<std::pair<const void*, std::unique_ptr<Channel>>> channels_;
  const void* recent_tag_ = nullptr;
  Channel* recent_channel_ = nullptr;
  std::vector<Doorbell*> doorbells_;
  MessageId last_id_ = 0;
};

}  // namespace lockstep
