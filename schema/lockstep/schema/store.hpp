// A connection for adding runs to a file. Many short runs are quicker through one.
#pragma once

#include <filesystem>
#include <lockstep/schema/values/records.hpp>
#include <memory>
#include <set>

namespace lockstep::schema {

class Connection;

class Store {
 public:
  /// Creates the file if need be, unless its name is that of `no_database`.
  explicit Store(const std::filesystem::path& file, FileKind kind = FileKind::lasting);

  /// As it was given, unless the file has been renamed since.
  [[nodiscard]] std::string name() const;

  /// Refuses names that a run could not give its series in this file.
  void require_free(const std::set<std::string>& series) const;

  /// The first of some consecutive ids that no other run will get.
  std::int64_t reserve_ids(std::int64_t count);

  /// Marks the runs whose writers are gone, and gives them this error. Says whether there were any.
  bool explain_crashes(const std::string& error);

  /// Removes these runs, all or none. One that is being written is refused.
  void remove(const std::vector<std::int64_t>& runs);

  /// Gives the space of removed runs back to the file system.
  void compact();

  /// What has been committed is on disk on return.
  void sync();

  /// The id of the run that was added last, or 0.
  [[nodiscard]] std::int64_t last_id() const;

 private:
  friend class Merger;
  friend class RunWriter;

  std::shared_ptr<Connection> connection_;
};

}  // namespace lockstep::schema
