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

/// The type of a stored column. One that has none, and takes any value, counts as text.
SqlType sql_type_named(std::string_view name);

/// Makes the series able to take the layout's rows. Refuses a column that has another type.
void prepare_series(SQLite::Database& db, const TableLayout& layout);

}  // namespace lockstep::schema
