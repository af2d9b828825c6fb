// A database that is open for writing. Once commit() has returned, its changes can be found under
// the file's name.
#pragma once

#include <functional>
#include <lockstep/schema/file/wal_checkpointer.hpp>
#include <lockstep/schema/values/records.hpp>

namespace lockstep::detail::schema {

class WritableFile {
 public:
  /// Makes the file if need be; any number of processes may do so at once. `vet` sees the file
  /// before anything in it is changed, and may throw.
  WritableFile(const std::filesystem::path& file, FileKind kind,
               const std::function<void(SQLite::Database&)>& vet);
  WritableFile(const WritableFile&) = delete;
  WritableFile& operator=(const WritableFile&) = delete;
  ~WritableFile();

  SQLite::Database& db() { return *db_; }
  [[nodiscard]] FileKind kind() const { return kind_; }

  /// Where the file is now.
  [[nodiscard]] std::string path() const { return tracker_ ? tracker_->path() : path_; }

  /// As the user gave it, unless it has been renamed since. A scratch file is named by its folder.
  [[nodiscard]] std::string name() const { return path() == path_ ? name_ : path(); }

  [[nodiscard]] bool in_transaction() const;

  /// Takes the write lock, unless a transaction is open.
  void begin();
  void commit();
  void roll_back() noexcept;

  /// Call it between transactions. Any commit survives the end of the process. After this call, the
  /// next commit that changes something also survives a power cut, and so do all before it.
  void sync_commits();

  void copy_log_on_another_thread();

  /// Null unless the file is a lasting one.
  [[nodiscard]] const Claim* claim() const { return tracker_ ? &tracker_->claim() : nullptr; }

 private:
  void open(const std::function<void(SQLite::Database&)>& vet);
  void require_in_place();
  std::string rescue();

  FileKind kind_;
  std::string name_;
  std::string path_;
  std::string loss_;  // Why nothing more can be stored.
  std::optional<FileTracker> tracker_;
  std::optional<SQLite::Database> db_;
  std::optional<WalCheckpointer> checkpointer_;
};

/// Commits what `work` does, or rolls it back if it throws. Returns what it returns.
auto in_transaction(WritableFile& file, auto work) {
  try {
    file.begin();
    if constexpr (std::is_void_v<decltype(work())>) {
      work();
      file.commit();
    } else {
      const auto result = work();
      file.commit();
      return result;
    }
  } catch (...) {
    file.roll_back();
    rethrow_naming(file.name());
  }
}

}  // namespace lockstep::detail::schema
