// Carries messages from their sending to their recipients' mailboxes, in a channel for each type.
#pragma once

#include <functional>
#include <lockstep/world/common/journal.hpp>
#include <lockstep/world/common/part.hpp>
#include <lockstep/world/post/channel.hpp>
#include <memory>

namespace lockstep::detail {

class Post final : public Part {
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
  ChannelOf<P>* find_channel() {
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
    if (!listeners_.empty()) announce(channel, place);
    return id;
  }

  [[nodiscard]] MessageId last_id() const { return last_id_; }

  /// The first of some consecutive ids for signals, which are numbered along with messages.
  MessageId take_ids(std::size_t count) {
    return std::exchange(last_id_, last_id_ + static_cast<MessageId>(count)) + 1;
  }

  void add_handler(ArrivalHandler& handler) { handlers_.push_back(&handler); }

  [[nodiscard]] std::size_t unread(Slot owner) const;

  /// The channel of the owner's oldest unread message, among those that are `wanted`, or null.
  Channel* oldest_mail(Slot owner, std::predicate<const Channel&> auto wanted) {
    const auto order = [owner](const Channel& channel) {
      return channel.envelope(channel.first(owner)).order();
    };
    Channel* oldest = nullptr;
    for (const auto& [tag, channel] : channels_) {
      if (channel->size(owner) == 0 || !wanted(*channel)) continue;
      if (oldest == nullptr || order(*channel) < order(*oldest)) oldest = channel.get();
    }
    return oldest;
  }

  /// Visits the owner's unread messages, oldest first.
  void for_each_unread(Slot owner, const MessageVisitor& visit) const;

  void on_dying(Address agent, Slot slot) override;
  [[nodiscard]] Tick next_due() const override;
  /// Delivers what is due now.
  void begin_tick() override;
  void hash_events(Digest& digest) const override;
  /// In the order of delivery.
  void for_each_pending(const MessageVisitor& visit) const override;
  void recall_after(MessageId last_kept) override;
  void remark(std::vector<std::string>& remarks) const override;

 private:
  template <Payload P>
  static std::unique_ptr<Channel> make_channel() {
    return std::make_unique<ChannelOf<P>>();
  }

  /// Visits the channels, sealed.
  void for_each_channel(auto visit) const {
    for (const auto& [tag, channel] : channels_) {
      channel->seal();
      visit(*channel);
    }
  }

  /// Calls visit(channel, place) for each message that is due by `latest`, in the order of
  /// delivery.
  void for_each_due(Tick latest, auto visit) const;
  void look_up(const void* tag, std::unique_ptr<Channel> (*make)());
  void announce(const Channel& channel, Place place) const;
  [[noreturn]] static void refuse_delay(Tick delay);

  const Population& population_;
  Journal& journal_;
  Listeners<MessageListener> listeners_ = journal_.listeners<MessageListener>();
  std::vector<std::pair<const void*, std::unique_ptr<Channel>>> channels_;
  const void* recent_tag_ = nullptr;
  Channel* recent_channel_ = nullptr;
  std::vector<ArrivalHandler*> handlers_;
  MessageId last_id_ = 0;
};

}  // namespace lockstep::detail
