// The file `<database>-lock`, which says who is writing a database.
//
// SQLite's write-ahead log is shared through memory and locks, which do not reach other hosts. So
// the lock file names the host that writes, and the writers touch it as a sign of life. Each run
// that is being written also holds a lock on the byte of its id.
#pragma once

#include <lockstep/schema/file/posix.hpp>

namespace lockstep::detail::schema {

inline constexpr const char* claim_suffix = "-lock";

/// Shared by all writers on this host. The last one to leave removes the lock file.
class Claim {
 public:
  /// Refuses a database that another host is writing, and takes over from one that has stopped.
  explicit Claim(const std::string& database);

  /// Must be called a few times a second.
  void show_life() const;

  /// Marks a run as being written, or no longer.
  void hold(std::int64_t run) const;
  void release(std::int64_t run) const;

  /// Gives the claim up. The database may have been renamed since it was taken.
  void leave(const std::string& database) const;

  [[nodiscard]] FileId id() const { return file_.id(); }

 private:
  Descriptor file_;
};

/// Whether the database was last claimed by another host, whose writers may or may not be alive.
bool is_claimed_elsewhere(const std::string& database);

/// Refuses a database that another host is writing. Returns true if one was, and has stopped
/// without closing it. Telling the two apart can take half a minute.
bool was_abandoned_elsewhere(const std::string& database);

/// Whether any process is writing the database, or this run of it.
bool has_writer(const std::string& database);
bool has_writer(const std::string& database, std::int64_t run);

}  // namespace lockstep::detail::schema
