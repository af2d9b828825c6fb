// A connection for adding runs to a file. Many short runs are quicker through one.
#pragma once

#include <filesystem>
#include <lockstep/schema/values/records.hpp>
#include <memory>
#include <set>

namespace lockstep::detail::schema {

class Connection;
class Spool;

class Store {
 public:
  /// Creates the file if need be, unless its name is that of `no_database`.
  explicit Store(const std::filesystem::path& file);

  /// The file's name as it was given, or its new name after a rename.
  [[nodiscard]] std::string name() const;

  /// Refuses names that a run could not give its series in this file.
  void require_free(const std::set<std::string>& series) const;

  /// The first of some consecutive ids that no other run will get.
  std::int64_t reserve_ids(std::int64_t count);

  /// Notes the runs that a sweep means to make, so that those which never come count as missing.
  void plan(const std::string& build_id, const std::vector<PlannedArm>& arms,
            const std::vector<std::int64_t>& seeds);

  /// Lets finished runs count for another build too, each at a place in that build's sweep.
  void reuse(const std::string& build_id,
             const std::vector<std::pair<std::int64_t, SweepPlace>>& runs);

  /// Makes each of these runs the one that counts among the runs of its arm and seed.
  void renew(const std::vector<std::int64_t>& runs);

  /// The run that another copy of a sweep has stored at this place, if any.
  [[nodiscard]] std::optional<Ending> twin(const std::string& build_id,
                                           const SweepPlace& place) const;

  /// Adds a sweep's runs in one transaction, and says how each has ended. One that has a twin is
  /// left out, and the twin stands for it.
  std::vector<Ending> add_runs(const Spool& spool);

  /// Marks a run as crashed, with this error. That includes a run that had finished, and crashed
  /// while its model was destroyed.
  void explain_crash(std::int64_t run, const std::string& error);

  /// Removes these runs, all or none. One that is being written is refused.
  void remove(const std::vector<std::int64_t>& runs);

  /// Gives the space of removed runs back to the file system.
  void compact();

  /// What has been committed is on disk on return.
  void sync();

 private:
  friend class Merger;
  friend class RunWriter;

  std::shared_ptr<Connection> connection_;
};

}  // namespace lockstep::detail::schema
