// The two ways to get a signal: a wait, which misses what comes before it, and a queue.
#pragma once

#include <deque>
#include <lockstep/styles/procedures/line.hpp>

namespace lockstep {

namespace detail {

struct EverySignal {
  bool operator()(const auto& /*signal*/) const { return true; }
};

template <class P, class Evaluator>
class [[nodiscard("co_await it")]] SignalWait final : public Wait {
 public:
  SignalWait(Ref<Topic> topic, Tick timeout, Evaluator evaluator)
      : Wait(timeout), topic_(std::move(topic)), evaluator_(std::move(evaluator)) {}

  [[nodiscard]] std::string describe() const override {
    return topic_->describe() +
           (std::same_as<Evaluator, EverySignal> ? "" : " that its evaluator accepts");
  }

  bool offer(SignalRecord& record) override {
    Signal<P> signal(&record);
    if (!evaluator_(std::as_const(signal))) {
      topic_->waits.push_back(*this);
      return false;
    }
    signal_ = std::move(signal);
    wake();
    return true;
  }

  [[nodiscard]] static bool await_ready() { return false; }
  void await_suspend(std::coroutine_handle<> frame) { begin(Frame::of(frame), &topic_->waits); }

  Signal<P> await_resume() {
    unlink();
    return std::move(signal_);
  }

 private:
  Ref<Topic> topic_;
  Signal<P> signal_;
  [[no_unique_address]] Evaluator evaluator_;
};

}  // namespace detail

/// Buffers what matches, from its creation until its last copy is destroyed.
template <class P = Nothing>
class SignalQueue {
  struct Buffer final : detail::Line, detail::Wait {
    [[nodiscard]] std::string describe() const override { return topic->describe(); }

    bool offer(detail::SignalRecord& record) override {
      topic->waits.push_back(*this);
      Signal<P> signal(&record);
      if (!evaluator(signal)) return false;
      // A receiver may be listed twice.
      if (std::exchange(last, record.id) != record.id) signals.push_back(std::move(signal));
      nudge();
      return true;
    }

    detail::Ref<detail::Topic> topic;
    std::function<bool(const Signal<P>&)> evaluator;
    std::deque<Signal<P>> signals;
    MessageId last = 0;
  };

 public:
  class [[nodiscard("co_await it")]] Next final : public detail::LineWait {
   public:
    using detail::LineWait::LineWait;

    [[nodiscard]] std::string describe() const override {
      return line<Buffer>().describe() + ", in a queue";
    }

    Signal<P> await_resume() {
      return serve([&signals = line<Buffer>().signals] {
        Signal<P> oldest = std::move(signals.front());
        signals.pop_front();
        return oldest;
      });
    }

    /// A function that puts the signal back, in its order.
    [[nodiscard]] std::function<void()> undoing(const Signal<P>& signal) const {
      return [buffer = detail::Ref<Buffer>(&line<Buffer>()), signal] {
        auto& signals = buffer->signals;
        signals.insert(std::ranges::upper_bound(signals, signal.id(), {}, &Signal<P>::id), signal);
        buffer->nudge();
      };
    }

   private:
    [[nodiscard]] bool available() const override { return !line<Buffer>().signals.empty(); }
  };

  SignalQueue(detail::Ref<detail::Topic> topic, std::function<bool(const Signal<P>&)> evaluator)
      : buffer_(new Buffer) {
    buffer_->topic = std::move(topic);
    buffer_->evaluator = std::move(evaluator);
    buffer_->topic->waits.push_back(*buffer_);
  }

  /// co_await queue.next() takes the oldest.
  Next next(detail::Ticks timeout = never) const { return {buffer_, timeout}; }

  [[nodiscard]] std::size_t size() const { return buffer_->signals.size(); }

 private:
  detail::Ref<Buffer> buffer_;
};

}  // namespace lockstep
