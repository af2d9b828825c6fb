// Where a database that is being written lives, and this host's claim on it.
//
// SQLite finds the log by the database's name. So when the database is renamed, the log and the
// other files beside it are renamed too, and the writer goes on.
#pragma once

#include <condition_variable>
#include <lockstep/schema/file/claim.hpp>
#include <mutex>
#include <thread>

namespace lockstep::detail::schema {

class FileTracker {
 public:
  enum class State : std::uint8_t {
    in_place,
    unreachable,  ///< The database or its log has lost its name, and exists only while it is open.
    taken_over,   ///< Others no longer see the claim.
  };

  /// Make it before the database is opened or created.
  explicit FileTracker(std::string path);
  FileTracker(const FileTracker&) = delete;
  FileTracker& operator=(const FileTracker&) = delete;
  ~FileTracker();

  /// Call it once the log exists. It starts a thread that touches the lock file and checks for a
  /// rename. That thread takes no lock that a forked child could need.
  void start_tracking();

  /// Follows the database if it has been renamed.
  State check();

  /// Removes the log and its index from where an unreachable database was.
  void remove_old_log();

  [[nodiscard]] std::string path() const;
  [[nodiscard]] const Claim& claim() const { return claim_; }

 private:
  State follow();
  void track();

  std::string path_;
  Claim claim_;
  Descriptor inode_;
  std::optional<FileId> log_;
  std::optional<FileId> log_index_;
  mutable std::mutex mutex_;
  std::condition_variable stopping_;
  bool is_stopping_ = false;
  std::thread thread_;
};

}  // namespace lockstep::detail::schema
