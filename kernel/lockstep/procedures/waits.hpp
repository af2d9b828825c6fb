// Waits for time, for mail and for the answer to a request.
#pragma once

#include <fmt/core.h>

#include <lockstep/agents/self.hpp>
#include <lockstep/procedures/mailroom.hpp>

namespace lockstep {

class [[nodiscard("co_await it")]] Sleep final : public Wait {
 public:
  using Wait::Wait;

  [[nodiscard]] std::string describe() const override { return fmt::format("tick {}", deadline_); }
  [[nodiscard]] static bool await_ready() { return false; }
  void await_suspend(auto frame) { deadline_ = begin(frame.promise(), nullptr); }
  static void await_resume() {}

 private:
  Tick deadline_ = never;
};

template <Payload P>
class [[nodiscard("co_await it")]] MailWait final : public LineWait {
 public:
  MailWait(Ref<Line> line, Tick timeout, const Self& self)
      : LineWait(std::move(line), timeout), self_(self) {}

  [[nodiscard]] std::string describe() const override {
    return fmt::format("a message {}", name_of<P>());
  }

  std::optional<Message<P>> await_resume() {
    return serve([&] { return self_.receive<P>(); });
  }

 private:
  [[nodiscard]] bool available() const override {
    return self_.sim.alive(self_.address) && self_.unread<P>() > 0;
  }

  Self self_;
};

template <class R>
class [[nodiscard("co_await it")]] AnswerWait final : public LineWait {
 public:
  AnswerWait(const Ref<Mailroom::Pigeonhole>& pigeonhole, Tick timeout, Receipt receipt,
             const SkillRecord& skill)
      : LineWait(pigeonhole, timeout), receipt_(receipt), skill_(&skill) {}

  [[nodiscard]] std::string describe() const override {
    return fmt::format("agent {} to answer '{}'", receipt_.receiver.id, skill_->name);
  }

  std::optional<R> await_resume() {
    return serve(
        [&] { return result() ? std::optional(result()->template as<R>()) : std::nullopt; });
  }

 private:
  [[nodiscard]] const std::optional<SkillData>& result() const {
    return line<Mailroom::Pigeonhole>().result;
  }
  [[nodiscard]] bool available() const override { return !receipt_ || result(); }

  Receipt receipt_;
  const SkillRecord* skill_;
};

}  // namespace lockstep
