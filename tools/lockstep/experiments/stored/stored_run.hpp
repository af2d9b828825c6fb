// A run in a file, found by the name that a user gives it.
#pragma once

#include <lockstep/core/identity.hpp>
#include <lockstep/schema/archive.hpp>
#include <lockstep/values/input/input.hpp>
#include <optional>
#include <string>

namespace lockstep::detail {

struct Location {
  std::string file;
  std::string run;
};

/// Takes the file off the front of a name such as "old.db:3".
Location locate(const std::string& name, const std::string& default_file);

/// Adds the digest of each file that a run has read to an object, under "file <path>".
void add_files(const schema::Archive& archive, std::int64_t run, Json& object);

/// NaN unless it is a number.
double number_of(const schema::Value& value);

class StoredRun {
 public:
  /// `name` is an id, "last" or a label, optionally after a file and a colon.
  StoredRun(const std::string& name, const std::string& default_file);

  /// In a file that is already open.
  StoredRun(Location location, schema::Archive archive);

  [[nodiscard]] const schema::Archive& archive() const { return archive_; }
  [[nodiscard]] const std::string& file() const { return location_.file; }
  [[nodiscard]] std::int64_t id() const { return id_; }

  /// Such as "runs.db:3".
  [[nodiscard]] std::string name() const { return file() + ':' + std::to_string(id_); }

  /// -1 if not even tick 0 is whole.
  [[nodiscard]] Tick last_tick() const { return integer("ticks").value_or(-1); }
  [[nodiscard]] const Json& experiment() const { return *experiment_; }

  [[nodiscard]] schema::ErrorKind error_kind() const;

  /// Its row of `runs`.
  [[nodiscard]] const schema::NamedValues& columns() const { return columns_; }

  /// A column of that row; empty if NULL.
  [[nodiscard]] const schema::Value& value(const std::string& column) const;
  [[nodiscard]] std::string text(const std::string& column) const;
  [[nodiscard]] std::optional<std::int64_t> integer(const std::string& column) const;

 private:
  [[nodiscard]] std::int64_t find() const;
  [[nodiscard]] std::shared_ptr<const Json> parse_experiment() const;

  Location location_;
  schema::Archive archive_{location_.file};
  std::int64_t id_ = find();
  schema::NamedValues columns_ = archive_.run(id_);
  std::shared_ptr<const Json> experiment_ = parse_experiment();
};

}  // namespace lockstep::detail
