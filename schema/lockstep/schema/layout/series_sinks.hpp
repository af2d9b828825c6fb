// The sinks of series, which append rows and note their blocks.
#pragma once

#include <lockstep/schema/file/statements.hpp>
#include <lockstep/schema/layout/sink.hpp>
#include <lockstep/schema/layout/stored_series.hpp>
#include <memory>

namespace lockstep::detail::schema {

/// `series` must have the layout's columns.
std::unique_ptr<Sink> series_sink(SQLite::Database& db, Statements& statements, StoredSeries series,
                                  const TableLayout& layout);

}  // namespace lockstep::detail::schema
