// Carries messages from their sending to their recipients' mailboxes.
#pragma once

#include <functional>
#include <lockstep/post/channel.hpp>
#include <lockstep/watching/journal.hpp>
#include <map>
#include <memory>

namespace lockstep {

class Post {
 public:
  Post(const Population& population, Journal& journal)
      : population_(population), journal_(journal) {}

  template <Payload P>
  MessageId send(Address sender, Address receiver, P payload, Tick due, MessageId reply_to = 0) {
    ChannelOf<P>& channel = channel_of<P>();
    const MessageId id = ++last_id_;
    const Channel::Place place =
        channel.store({id, sender, receiver, journal_.now, due, reply_to}, std::move(payload));
    if (due != open_due_) [[unlikely]]
      open_round(due);
    open_round_->push_back({sender, receiver, &channel, place});
    for (MessageListener* listener : journal_.message_listeners) {
      listener->on_send(channel.view(place));
    }
    return id;
  }

  /// When a message that is sent now with this delay is due.
  [[nodiscard]] Tick due_after(Tick delay) const {
    if (delay < 1 || delay >= never - journal_.now) [[unlikely]]
      refuse_delay(delay);
    return journal_.now + delay;
  }

  template <Payload P>
  ChannelOf<P>& channel_of() {
    for (const auto& [tag, channel] : channels_) {
      if (tag == &tag_of<P>) return static_cast<ChannelOf<P>&>(*channel);
    }
    return static_cast<ChannelOf<P>&>(add_channel(&tag_of<P>, make_channel<P>));
  }

  [[nodiscard]] Tick next_due() const { return rounds_.empty() ? never : rounds_.begin()->first; }
  [[nodiscard]] MessageId last_id() const { return last_id_; }

  /// Delivers what is due now.
  void deliver();

  [[nodiscard]] std::size_t unread(Slot owner) const;
  void discard_mail(Slot owner);

  /// Forgets the messages in flight that were sent after this one.
  void recall_after(MessageId last_kept);

  /// Visits the messages in flight, earliest due first.
  void for_each_pending(const std::function<void(const MessageView&)>& visit) const;

  void for_each_channel(auto visit) const {
    for (const auto& [tag, channel] : channels_) visit(std::as_const(*channel));
  }

 private:
  struct Letter {
    Address sender;
    Address receiver;
    Channel* channel;
    Channel::Place place;
  };
  using Rounds = std::map<Tick, std::vector<Letter>>;

  // Its address identifies a type without a global counter.
  template <class P>
  static constexpr std::string_view tag_of = name_of<P>();

  template <Payload P>
  static std::unique_ptr<Channel> make_channel() {
    return std::make_unique<ChannelOf<P>>();
  }

  Channel& add_channel(const void* tag, std::unique_ptr<Channel> (*make)());
  void open_round(Tick due);
  [[noreturn]] static void refuse_delay(Tick delay);

  const Population& population_;
  Journal& journal_;
  std::vector<std::pair<const void*, std::unique_ptr<Channel>>> channels_;
  Rounds rounds_;
  Rounds::node_type spare_round_;
  std::vector<Letter>* open_round_ = nullptr;  // Most messages go where the one before went.
  Tick open_due_ = -1;
  MessageId last_id_ = 0;
};

}  // namespace lockstep
