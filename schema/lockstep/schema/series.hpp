// Creates a series (see series.sql), and widens it for runs that record more columns.
#pragma once

#include <SQLiteCpp/Database.h>

#include <lockstep/schema/batch.hpp>
#include <lockstep/schema/names.hpp>
#include <string>
#include <vector>

namespace lockstep::schema {

struct StoredColumn {
  std::string name;
  std::string type;
};

std::vector<StoredColumn> stored_columns(SQLite::Database& db, const std::string& table);

struct RunTable {
  std::string name;
  std::string definition;
  std::string series;  ///< Empty unless it holds the ticks of one.
};

/// The tables with a column `run`, in "main" or in an attached file.
std::vector<RunTable> tables_of_runs(SQLite::Database& db, std::string_view file);

/// The type of a stored column. One that has none, and takes any value, counts as text.
SqlType sql_type_named(std::string_view name);

/// Makes the series able to take the layout's rows. Refuses a column that has another type.
void prepare_series(SQLite::Database& db, const TableLayout& layout);

}  // namespace lockstep::schema
