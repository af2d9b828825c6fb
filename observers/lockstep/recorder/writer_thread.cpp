#include <chrono>
#include <lockstep/core/errors.hpp>
#include <lockstep/recorder/writer_thread.hpp>

namespace lockstep {

WriterThread::WriterThread(schema::RunWriter& store) : store_(store), thread_([this] { work(); }) {}

Parcel& WriterThread::next_parcel() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return sent_ - stored_ < parcels_.size(); });
  return parcels_[sent_ % parcels_.size()];
}

void WriterThread::drain() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return stored_ == sent_; });
}

void WriterThread::send() {
  const std::scoped_lock lock(mutex_);
  ++sent_;
  changed_.notify_all();
}

const schema::Checkpoint& WriterThread::close() {
  if (thread_.joinable()) {
    {
      const std::scoped_lock lock(mutex_);
      closing_ = true;
      changed_.notify_all();
    }
    thread_.join();
  }
  return committed_;
}

void WriterThread::work() {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds commit_period(250);
  auto next_commit = Clock::now() + commit_period;
  std::unique_lock lock(mutex_);
  while (!closing_ || stored_ < sent_) {
    changed_.wait_until(lock, next_commit, [&] { return closing_ || stored_ < sent_; });
    if (Clock::now() >= next_commit) {
      commit_wanted_ = true;
      next_commit = Clock::now() + commit_period;
    }
    if (stored_ == sent_) continue;

    Parcel& parcel = parcels_[stored_ % parcels_.size()];
    lock.unlock();
    try {
      if (!failed_) store(parcel);
    } catch (...) {
      error_ = current_cause();
      failed_ = true;
    }
    for (ColumnBatch& batch : parcel.batches) batch.truncate(0);
    lock.lock();
    ++stored_;
    changed_.notify_all();
  }
}

void WriterThread::store(const Parcel& parcel) {
  const Parcel::Orders& orders = parcel.orders;
  if (orders.tick_ended) store_.close_tick(true);
  for (const ColumnBatch& batch : parcel.batches) {
    if (batch.whole_rows > 0) store_.append(*batch.layout, batch.view(0, batch.whole_rows));
  }
  // Small commits let the log start again early, and so reuse its memory.
  constexpr std::size_t values_a_commit = 1'000'000;
  for (const ColumnBatch& batch : parcel.batches) {
    if (batch.layout->destination != schema::Destination::events)
      uncommitted_values_ += batch.rows * batch.columns.size();
  }
  if (uncommitted_values_ >= values_a_commit) {
    uncommitted_values_ = 0;
    commit_wanted_ = true;
  }
  if (orders.tick_failed) {
    store_.close_tick(false);
    store_.undeliver(orders.last_whole_tick);
  }
  if (orders.commit) {
    if (!orders.experiment.empty()) store_.amend(orders.experiment);
    store_.commit(*orders.commit, orders.seconds);
    committed_ = *orders.commit;
  }
  for (const ColumnBatch& batch : parcel.batches) {
    if (batch.rows == batch.whole_rows) continue;
    store_.open_tick();
    store_.append(*batch.layout, batch.view(batch.whole_rows, batch.rows));
  }
}

}  // namespace lockstep
