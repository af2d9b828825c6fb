// A temporary folder, and plain SQLite to read what is written there.
#pragma once

#include <filesystem>
#include <memory>
#include <nlohmann/json.hpp>
#include <string>

struct sqlite3;

namespace support {

using Json = nlohmann::json;

/// Exists until it goes out of scope.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  std::string operator/(const std::string& name) const { return folder_ / name; }

  void write(const std::string& name, const std::string& contents) const;
  [[nodiscard]] std::vector<std::string> files() const;

 private:
  std::filesystem::path folder_;
};

std::string read_file(const std::filesystem::path& file);

/// A connection with none of Lockstep's code, as any other program would have.
class Sql {
 public:
  explicit Sql(const std::string& file);

  /// An array of rows, each an array.
  Json operator()(const std::string& statement) const;

  /// The first value of each row.
  [[nodiscard]] Json column(const std::string& statement) const;
  [[nodiscard]] Json value(const std::string& statement) const { return column(statement).at(0); }

  /// How many instructions SQLite has carried out for the last statement, to the nearest hundred.
  [[nodiscard]] double steps() const { return 100.0 * static_cast<double>(*hundreds_); }

 private:
  std::shared_ptr<std::int64_t> hundreds_ = std::make_shared<std::int64_t>();
  std::shared_ptr<sqlite3> db_;
};

}  // namespace support
