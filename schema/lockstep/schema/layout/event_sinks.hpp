// The sinks of tables whose rows are completed as the run goes on, such as `agents`.
//
// They hold events in memory for a while. Thus a failed tick has changed no stored row, and the
// birth and death of a short-lived agent become one insert.
#pragma once

#include <lockstep/schema/file/statements.hpp>
#include <lockstep/schema/layout/sink.hpp>
#include <memory>

namespace lockstep::detail::schema {

/// For rows whose first column is their key. The first event of a key adds the row, and a later
/// one replaces its last `changing` columns.
std::unique_ptr<Sink> keyed_sink(SQLite::Database& db, const std::string& table,
                                 const std::vector<ColumnLayout>& columns, std::size_t changing);

/// For rows of (agent, LifeEvent, tick, type or group, name or role).
std::unique_ptr<Sink> life_sink(SQLite::Database& db, Statements& statements,
                                const std::vector<ColumnLayout>& columns);

}  // namespace lockstep::detail::schema
