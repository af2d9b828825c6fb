// Stores digests compactly. Its rows are (digest, parts, history), the first two as they are shown.
#pragma once

#include <lockstep/schema/file/statements.hpp>
#include <lockstep/schema/layout/sink.hpp>
#include <set>

namespace lockstep::detail::schema {

class DigestSink final : public Sink {
 public:
  DigestSink(SQLite::Database& db, Statements& statements);

  void start(std::int64_t run) override;
  void append(const Batch& batch) override;

 private:
  // A hash, and the JSON text between it and the one before, which names it.
  struct Part {
    std::string_view lead;
    std::string_view hash;
  };

  static std::vector<Part> parts_of(std::string_view json);

  /// Returns whether the present form fits these parts too.
  bool note_changes(const std::vector<Part>& parts);
  void store_form(const std::vector<Part>& parts);
  void store(std::int64_t tick, std::string_view digest, std::string_view json,
             const Cell& history);

  Statements& statements_;
  SQLite::Statement insert_;
  std::int64_t run_ = 0;
  std::int64_t form_ = 0;
  std::set<std::string, std::less<>> changing_;  // The leads of the parts that have ever changed.
  std::vector<bool> is_blank_;                   // For each part, in the present form.
  std::string last_json_;
  std::vector<Part> last_parts_;
  bool last_has_hashes_ = false;
};

}  // namespace lockstep::detail::schema
