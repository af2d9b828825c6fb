// Stores write requests on a thread of its own. There are only four requests, so a slow disk makes
// the simulation wait for an empty one. No row is dropped, and memory does not grow. A sink without
// readers, such as a sweep's spool, is written without the thread.
#pragma once

#include <array>
#include <atomic>
#include <condition_variable>
#include <lockstep/recorder/write_request.hpp>
#include <lockstep/schema/run_sink.hpp>
#include <mutex>
#include <thread>

namespace lockstep::detail {

class WriterThread {
 public:
  /// Uses `store` until close() returns.
  explicit WriterThread(schema::RunSink& store);
  WriterThread(const WriterThread&) = delete;
  WriterThread& operator=(const WriterThread&) = delete;
  ~WriterThread() { close(); }

  /// Waits for an empty request, to be filled and then sent.
  WriteRequest& next_request();
  void send();

  /// Waits until every request that has been sent is stored.
  void drain();

  /// True four times a second. The writer keeps the time, so that a tick need not read a clock.
  bool wants_commit() {
    if (!thread_.joinable()) keep_time();
    return commit_wanted_.load(std::memory_order_relaxed) && commit_wanted_.exchange(false);
  }

  /// Why storing failed, or null. Later requests are then thrown away.
  [[nodiscard]] const std::string* error() const { return failed_ ? &error_ : nullptr; }

  /// Stores what is left, and returns the last commit that succeeded.
  const schema::TickDigest& close();

 private:
  void work();
  void keep_time();
  void store_next();
  void store(const WriteRequest& request);

  schema::RunSink& store_;
  std::array<WriteRequest, 4> requests_;  // A ring.
  std::mutex mutex_;
  std::condition_variable changed_;
  std::size_t sent_ = 0;
  std::size_t stored_ = 0;
  std::size_t uncommitted_values_ = 0;
  bool closing_ = false;
  std::chrono::nanoseconds next_commit_;
  std::atomic<bool> commit_wanted_ = store_.has_readers();  // They see tick 0 at once.
  std::atomic<bool> failed_ = false;
  std::string error_;
  schema::TickDigest committed_;
  std::thread thread_;
};

}  // namespace lockstep::detail
