// One table's rows for several runs, as tidy data.
#pragma once

#include <lockstep/analysis/selection/run_group.hpp>

namespace lockstep::detail {

class RunRows final : public schema::RowSource {
 public:
  struct Choice {
    std::string table;                  ///< Or "samples", if the runs have one such view.
    std::optional<std::int64_t> agent;  ///< Only its rows.
    bool with_params = false;           ///< The seed and each parameter as a column.
    bool with_build = false;            ///< It is also added if the runs have several.
  };

  /// Single runs, and groups' runs that count. There must be a run. The archive must outlive this.
  RunRows(const schema::Archive& archive, const std::vector<std::int64_t>& singles,
          const std::vector<Arm>& arms, Choice choice);

  [[nodiscard]] std::vector<std::string> columns() const override { return rows_->columns(); }
  bool next() override;
  [[nodiscard]] Cell cell(std::size_t column) const override { return rows_->cell(column); }

 private:
  struct Source {
    std::string build;
    schema::NamedValues conditions{};  ///< Those of its arm that vary, and are not parameters.
    std::optional<std::set<std::string, std::less<>>> metrics{};  ///< If not all of them count.
  };

  [[nodiscard]] std::string find_table() const;
  void keep_one_run_a_seed(const Arm& arm);
  void keep_counted_metrics(const Arm& arm);
  [[nodiscard]] schema::NamedValues params_of(std::int64_t run) const;
  [[nodiscard]] std::string statement() const;
  [[nodiscard]] std::vector<schema::Value> arguments() const;

  const schema::Archive& archive_;
  std::map<std::int64_t, Source> runs_;
  Choice choice_;
  std::map<std::string, std::size_t> params_;  // Their places among the arguments.
  std::optional<schema::Rows> rows_;
  std::map<std::int64_t, Source>::const_iterator current_;
};

}  // namespace lockstep::detail
