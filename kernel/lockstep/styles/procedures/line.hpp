// Procedures that wait their turn for something, first come, first served. Each takes it only as it
// resumes, so one that is cancelled after being woken loses nothing for the others.
#pragma once

#include <lockstep/styles/procedures/runtime.hpp>

namespace lockstep::detail {

struct Line : Counted<Line> {
  Line() = default;
  Line(const Line&) = delete;
  Line& operator=(const Line&) = delete;
  virtual ~Line() = default;

  /// Wakes the first in line, if it could now go on.
  void nudge() {
    if (!waits.empty() && waits.front().blocked_until() == 0) waits.front().notify();
  }

  HookList<Wait> waits;
};

class LineWait : public Wait {
 public:
  LineWait(Ref<Line> line, Tick timeout) : Wait(timeout), line_(std::move(line)) {}
  LineWait(const LineWait&) = default;
  ~LineWait() override { leave(); }

  [[nodiscard]] Tick blocked_until() const final { return blocked() ? deadline_ : 0; }

  [[nodiscard]] bool await_ready() const { return !blocked(); }
  void await_suspend(std::coroutine_handle<> frame) { get_in_line(Frame::of(frame)); }

 protected:
  void get_in_line(Frame& frame) {
    frame.strand->in_line = true;
    deadline_ = begin(frame, &line_->waits);
  }

  [[nodiscard]] virtual bool available() const = 0;

  [[nodiscard]] bool blocked() const {
    const bool first = line_->waits.empty() || &line_->waits.front() == this;
    return !first || !available();
  }

  template <class L>
  [[nodiscard]] L& line() const {
    return static_cast<L&>(*line_);
  }

  /// What `take` gives or, after a timeout, an empty value.
  auto serve(auto take) {
    return serve(take, [] { return decltype(take()){}; });
  }
  auto serve(auto take, auto go_without) {
    auto served = blocked() ? go_without() : take();
    leave();
    return served;
  }

 private:
  void leave() {
    if (!is_linked()) return;
    unlink();
    line_->nudge();
  }

  Ref<Line> line_;
  Tick deadline_ = never;
};

}  // namespace lockstep::detail
