// Waits for time, for mail and for the answer to a request.
#pragma once

#include <fmt/core.h>

#include <lockstep/styles/procedures/mailroom.hpp>

namespace lockstep::detail {

class [[nodiscard("co_await it")]] Sleep final : public Wait {
 public:
  using Wait::Wait;

  [[nodiscard]] std::string describe() const override { return fmt::format("tick {}", deadline_); }
  [[nodiscard]] static bool await_ready() { return false; }
  void await_suspend(std::coroutine_handle<> frame) {
    deadline_ = begin(Frame::of(frame), nullptr);
  }
  static void await_resume() {}

 private:
  Tick deadline_ = never;
};

template <Payload P>
class [[nodiscard("co_await it")]] MailWait final : public LineWait {
 public:
  using LineWait::LineWait;

  [[nodiscard]] std::string describe() const override {
    return fmt::format("a message {}", type_name_of<P>());
  }

  std::optional<Message<P>> await_resume() {
    return serve([&mail = line<MailLine>()] {
      return std::optional(channel_of(mail).take(mail.owner, mail.channel->first(mail.owner)));
    });
  }

  /// A function that puts the message back, in its order.
  [[nodiscard]] std::function<void()> undoing(const std::optional<Message<P>>& message) const
    requires std::copyable<P>
  {
    return [mail = Ref<MailLine>(&line<MailLine>()), message = *message] {
      if (mail->channel == nullptr) return;
      channel_of(*mail).put_back(mail->owner, message);
      mail->nudge();
    };
  }

 private:
  static ChannelOf<P>& channel_of(const MailLine& mail) {
    return static_cast<ChannelOf<P>&>(*mail.channel);
  }

  [[nodiscard]] bool available() const override {
    const MailLine& mail = line<MailLine>();
    return mail.channel != nullptr && mail.channel->size(mail.owner) > 0;
  }
};

template <class R>
class [[nodiscard("co_await it")]] AnswerWait final : public LineWait {
 public:
  AnswerWait(const Ref<AnswerLine>& line, Tick timeout, Receipt receipt, const SkillRecord& skill)
      : LineWait(line, timeout), receipt_(receipt), skill_(&skill) {}

  [[nodiscard]] std::string describe() const override {
    return fmt::format("agent {} to answer '{}'", receipt_.receiver.id, skill_->name);
  }

  std::optional<R> await_resume() {
    return serve(
        [&] { return result() ? std::optional(result()->template as<R>()) : std::nullopt; });
  }

 private:
  [[nodiscard]] const std::optional<Boxed>& result() const { return line<AnswerLine>().result; }
  [[nodiscard]] bool available() const override { return !receipt_ || result(); }

  Receipt receipt_;
  const SkillRecord* skill_;
};

}  // namespace lockstep::detail
