// Lets other threads send signals into a run under the real-time clock.
#pragma once

#include <lockstep/styles/procedures/signal.hpp>
#include <memory>
#include <mutex>

namespace lockstep {

namespace detail {

class SignalInbox {
 public:
  struct Entry {
    const SubjectRecord* subject;
    Boxed payload;
    Receivers receivers;
  };

  void add(Entry entry) {
    const std::scoped_lock lock(mutex_);
    entries_.push_back(std::move(entry));
  }

  std::vector<Entry> take_all() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(entries_, {});
  }

  void count_port(int change) {
    const std::scoped_lock lock(mutex_);
    ports_ += change;
  }

  /// Whether anything is in it, or can still come.
  [[nodiscard]] bool is_open() {
    const std::scoped_lock lock(mutex_);
    return ports_ > 0 || !entries_.empty();
  }

 private:
  std::mutex mutex_;
  std::vector<Entry> entries_;
  int ports_ = 0;
};

}  // namespace detail

/// Any thread may use it, even once the simulation is gone. The run stays alive while a copy
/// exists.
class SignalPort {
 public:
  explicit SignalPort(const std::shared_ptr<detail::SignalInbox>& inbox)
      : inbox_(inbox.get(), [inbox](detail::SignalInbox*) { inbox->count_port(-1); }) {
    inbox->count_port(1);
  }

  /// The signal comes from the outside world, in the next tick.
  template <class P>
  void signal(Subject<P> subject, detail::Given<P> payload = {}, Receivers receivers = {}) const {
    inbox_->add({subject.record(), detail::pack<P>(std::move(payload)), std::move(receivers)});
  }

 private:
  std::shared_ptr<detail::SignalInbox> inbox_;
};

}  // namespace lockstep
