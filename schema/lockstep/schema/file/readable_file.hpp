// A database that is open for reading, in a way that is safe for the reader and for any writer.
#pragma once

#include <lockstep/schema/file/connect.hpp>
#include <lockstep/schema/file/posix.hpp>

namespace lockstep::detail::schema {

class ReadableFile {
 public:
  /// Refuses a file that another host is writing.
  explicit ReadableFile(const std::filesystem::path& file);
  ReadableFile(const ReadableFile&) = delete;
  ReadableFile& operator=(const ReadableFile&) = delete;
  ~ReadableFile();

  SQLite::Database& db() { return *db_; }
  [[nodiscard]] const std::string& path() const { return path_; }

  /// For another connection to ATTACH, as long as this object exists.
  [[nodiscard]] const std::string& uri() const { return uri_; }

  /// Whether this process could change the file if it had to.
  [[nodiscard]] bool is_writable() const { return access_ == Access::shared; }

  /// Throws if what has been read may be a mix of two states, because the file was changed by a
  /// writer that SQLite's locks do not hold off.
  void check_unchanged();

 private:
  enum class Access : std::uint8_t {
    shared,     ///< SQLite's usual way, which needs permission to write.
    read_only,  ///< Through a log that others keep up.
    sealed,     ///< Without a log, while Lockstep's writers keep their changes in theirs.
    abandoned,  ///< Through the log of another host, which is left as it is.
  };

  void open_without_permission();
  [[nodiscard]] std::pair<std::int64_t, std::int64_t> modified_at() const;

  std::string name_;
  std::string path_;
  std::string uri_;
  Access access_ = Access::shared;
  Descriptor inode_;
  Descriptor seal_;
  std::pair<std::int64_t, std::int64_t> seen_;
  std::optional<SQLite::Database> db_;
};

/// Whether a reader depends on the database's own file staying as it is.
bool is_sealed(const std::string& path);

/// If the file has just been renamed under a writer, waits until that writer has renamed its log
/// too.
void wait_for_moved_log(const std::string& path);

}  // namespace lockstep::detail::schema
