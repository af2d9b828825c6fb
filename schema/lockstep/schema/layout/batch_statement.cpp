#include <fmt/format.h>

#include <bit>
#include <lockstep/schema/file/statements.hpp>
#include <lockstep/schema/layout/batch_statement.hpp>

namespace lockstep::detail::schema {
namespace {

constexpr int first_column_parameter = 2;

bool is_constant(const ColumnView& column, SqlType type, std::size_t begin, std::size_t end) {
  for (std::size_t row = begin + 1; row < end; ++row) {
    if (column.is_null(row) != column.is_null(begin)) return false;
    if (column.is_null(row)) continue;
    const bool same = type == SqlType::text ? column.text_at(row) == column.text_at(begin)
                      : type == SqlType::integer
                          ? column.integers[row] == column.integers[begin]
                          : std::bit_cast<std::uint64_t>(column.reals[row]) ==
                                std::bit_cast<std::uint64_t>(column.reals[begin]);
    if (!same) return false;
  }
  return true;
}

}  // namespace

BatchStatement::BatchStatement(SQLite::Database& db, std::vector<ColumnLayout> columns,
                               Wording wording)
    : db_(db), source_(db, std::move(columns)), wording_(std::move(wording)) {}

SQLite::Statement& BatchStatement::statement_for(const std::vector<bool>& constant) {
  constexpr std::size_t most_kept = 64;
  if (const auto known = statements_.find(constant); known != statements_.end())
    return known->second;
  if (statements_.size() == most_kept) statements_.clear();
  std::vector<std::string> values;
  values.reserve(constant.size());
  for (std::size_t index = 0; index < constant.size(); ++index) {
    values.push_back(constant[index] ? fmt::format("?{}", first_column_parameter + index)
                                     : fmt::format("v{}", index));
  }
  return statements_.try_emplace(constant, db_, wording_(values, source_.name)).first->second;
}

void BatchStatement::run(std::int64_t run, const Batch& batch) {
  if (batch.begin == batch.end) return;
  std::vector<bool> constant(columns().size());
  for (std::size_t index = 0; batch.end - batch.begin >= many_rows && index < constant.size();
       ++index)
    constant[index] =
        is_constant(batch.columns[index], columns()[index].type, batch.begin, batch.end);
  SQLite::Statement& statement = statement_for(constant);
  statement.bind(1, run);
  for (std::size_t index = 0; index < constant.size(); ++index) {
    if (!constant[index]) continue;
    bind_cell(statement, first_column_parameter + static_cast<int>(index),
              batch.columns[index].cell(columns()[index].type, batch.begin));
  }
  source_.feed(statement, batch);
}

}  // namespace lockstep::detail::schema
