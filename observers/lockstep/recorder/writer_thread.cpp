#include <chrono>
#include <lockstep/core/errors.hpp>
#include <lockstep/recorder/writer_thread.hpp>

namespace lockstep::detail {

namespace {

constexpr std::chrono::milliseconds commit_period(250);

// Good to a few milliseconds, and much cheaper than the exact clock.
std::chrono::nanoseconds coarse_time() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
}

}  // namespace

WriterThread::WriterThread(schema::RunSink& store)
    : store_(store), next_commit_(coarse_time() + commit_period) {
  if (store.has_readers()) thread_ = std::thread([this] { work(); });
}

WriteRequest& WriterThread::next_request() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return sent_ - stored_ < requests_.size(); });
  return requests_[sent_ % requests_.size()];
}

void WriterThread::drain() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return stored_ == sent_; });
}

void WriterThread::send() {
  const std::scoped_lock lock(mutex_);
  if (!thread_.joinable()) return store_next();
  ++sent_;
  changed_.notify_all();
}

const schema::TickDigest& WriterThread::close() {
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
  std::unique_lock lock(mutex_);
  while (!closing_ || stored_ < sent_) {
    changed_.wait_for(lock, next_commit_ - coarse_time() + std::chrono::milliseconds(1),
                      [&] { return closing_ || stored_ < sent_; });
    keep_time();
    if (stored_ == sent_) continue;
    lock.unlock();
    store_next();
    lock.lock();
    ++stored_;
    changed_.notify_all();
  }
}

void WriterThread::keep_time() {
  const std::chrono::nanoseconds now = coarse_time();
  if (now < next_commit_) return;
  commit_wanted_ = true;
  next_commit_ = now + commit_period;
}

void WriterThread::store_next() {
  WriteRequest& request = requests_[stored_ % requests_.size()];
  try {
    if (!failed_) store(request);
  } catch (...) {
    error_ = current_cause();
    failed_ = true;
  }
  for (ColumnBatch& batch : request.batches) batch.truncate(0);
}

void WriterThread::store(const WriteRequest& request) {
  const WriteRequest::Actions& actions = request.actions;
  if (actions.tick_ended) store_.close_tick(true);
  for (const ColumnBatch& batch : request.batches) {
    if (batch.whole_rows > 0) store_.append(*batch.layout, batch.view(0, batch.whole_rows));
  }
  // After a commit, SQLite can restart its write-ahead log and reuse the log's memory.
  constexpr std::size_t values_a_commit = 1'000'000;
  for (const ColumnBatch& batch : request.batches) {
    if (batch.layout->destination != schema::Destination::events)
      uncommitted_values_ += batch.rows * batch.columns.size();
  }
  if (uncommitted_values_ >= values_a_commit) {
    uncommitted_values_ = 0;
    commit_wanted_ = true;
  }
  if (actions.tick_failed) {
    store_.close_tick(false);
    store_.undeliver(actions.last_whole_tick);
  }
  if (actions.commit) {
    if (!actions.experiment.empty()) store_.amend(actions.experiment);
    store_.commit(*actions.commit, actions.seconds);
    committed_ = *actions.commit;
  }
  for (const ColumnBatch& batch : request.batches) {
    if (batch.rows == batch.whole_rows) continue;
    store_.open_tick();
    store_.append(*batch.layout, batch.view(batch.whole_rows, batch.rows));
  }
}

}  // namespace lockstep::detail
