// One table's rows for several runs, as tidy data.
#pragma once

#include <lockstep/schema/archive.hpp>

namespace lockstep {

class RunRows final : public schema::RowSource {
 public:
  struct Choice {
    std::string table;                  ///< Or "samples", if the runs have one such view.
    std::optional<std::int64_t> agent;  ///< Only its rows.
    bool with_params = false;           ///< The seed and each parameter as a column.
  };

  /// There must be a run. The archive must outlive this.
  RunRows(const schema::Archive& archive, std::vector<std::int64_t> runs, Choice choice);

  [[nodiscard]] std::vector<std::string> columns() const override { return rows_->columns(); }
  bool next() override;
  [[nodiscard]] Cell cell(std::size_t column) const override { return rows_->cell(column); }

 private:
  [[nodiscard]] std::string find_table() const;
  [[nodiscard]] std::string statement() const;
  [[nodiscard]] std::vector<schema::Value> arguments_for(std::int64_t run) const;

  const schema::Archive& archive_;
  std::vector<std::int64_t> runs_;
  Choice choice_;
  std::map<std::string, std::size_t> params_;  // Their places among the arguments.
  std::optional<schema::Rows> rows_;
  std::size_t current_ = 0;
};

}  // namespace lockstep
