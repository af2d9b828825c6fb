#include <fmt/format.h>

#include <filesystem>
#include <iostream>
#include <lockstep/schema/file/file_tracker.hpp>

namespace lockstep::detail::schema {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::milliseconds watch_period(100);

// SQLite deletes a log whose database is missing. But that database may have been renamed after a
// kill, and the log may hold its latest runs.
std::string with_stray_log_set_aside(std::string path) {
  const auto is_stray = [&] { return id_of(path + "-wal") && !id_of(path); };
  for (int turn = 0; turn < 50 && is_stray() && has_writer(path); ++turn)
    std::this_thread::sleep_for(watch_period / 10);
  if (!is_stray()) return path;
  const std::string aside = fmt::format("{}-wal.{}", path, getpid());
  std::error_code absent;
  const bool is_needed = fs::file_size(path + "-wal", absent) > 0 && !has_writer(path);
  for (const char* suffix : {"-shm", claim_suffix}) fs::remove(path + suffix, absent);
  if (!is_needed) {
    fs::remove(path + "-wal", absent);
  } else if (::rename((path + "-wal").c_str(), aside.c_str()) == 0) {
    std::cerr << fmt::format(
        "The log of an earlier {} is now {}. If that file was renamed to NAME, rename this one to "
        "NAME-wal before you open it; if it was deleted, delete this too.\n",
        path, aside);
  }
  return path;
}

}  // namespace

FileTracker::FileTracker(std::string path)
    : path_(std::move(path)), claim_(with_stray_log_set_aside(path_)) {}

FileTracker::~FileTracker() {
  {
    const std::scoped_lock lock(mutex_);
    is_stopping_ = true;
  }
  stopping_.notify_one();
  if (thread_.joinable()) thread_.join();
  claim_.leave(path_);
}

void FileTracker::start_tracking() {
  inode_ = Descriptor(path_, O_PATH);
  log_ = id_of(path_ + "-wal");
  log_index_ = id_of(path_ + "-shm");
  thread_ = std::thread([this] { track(); });
}

void FileTracker::track() {
  std::unique_lock lock(mutex_);
  while (!stopping_.wait_for(lock, watch_period, [&] { return is_stopping_; })) {
    claim_.show_life();
    follow();
  }
}

std::string FileTracker::path() const {
  const std::scoped_lock lock(mutex_);
  return path_;
}

FileTracker::State FileTracker::check() {
  const std::scoped_lock lock(mutex_);
  return follow();
}

FileTracker::State FileTracker::follow() {
  if (id_of(path_) != inode_.id()) {
    std::error_code error;
    const fs::path now = fs::read_symlink(fmt::format("/proc/self/fd/{}", inode_.number()), error);
    // NFS removes an open file by giving it a hidden name.
    if (id_of(now) != inode_.id() || now.filename().string().starts_with(".nfs"))
      return State::unreachable;
    const std::string moved = now;
    const bool has_other_log =
        id_of(moved + "-wal").value_or(*log_) != log_ && fs::file_size(moved + "-wal", error) > 0;
    if (has_other_log) return State::unreachable;
    // The log is renamed last, because other processes take its arrival to mean that the move is
    // done.
    for (const auto& [suffix, id] : {std::pair{claim_suffix, std::optional(claim_.id())},
                                     {"-shm", log_index_},
                                     {"-wal", log_}}) {
      if (id_of(path_ + suffix) == id) fs::rename(path_ + suffix, moved + suffix, error);
    }
    path_ = moved;
  }
  const std::optional<FileId> claim = id_of(path_ + claim_suffix);
  if (claim && claim != claim_.id()) return State::taken_over;
  if (id_of(path_ + "-wal") != log_ || id_of(path_ + "-shm") != log_index_)
    return State::unreachable;
  return claim ? State::in_place : State::taken_over;
}

void FileTracker::remove_old_log() {
  const std::scoped_lock lock(mutex_);
  if (id_of(path_ + "-wal") == log_) unlink((path_ + "-wal").c_str());
  if (id_of(path_ + "-shm") == log_index_) unlink((path_ + "-shm").c_str());
}

}  // namespace lockstep::detail::schema
