// Finds the way into the file for each kind of row.
#include <fmt/format.h>

#include <lockstep/schema/layout/batch_table.hpp>
#include <lockstep/schema/layout/digest_sink.hpp>
#include <lockstep/schema/layout/event_sinks.hpp>
#include <lockstep/schema/layout/layout.hpp>
#include <lockstep/schema/layout/series_sinks.hpp>
#include <lockstep/schema/values/text.hpp>

namespace lockstep::detail::schema {
namespace {

// For rows that are whole when they come, and are kept even if their tick fails.
class DirectSink final : public Sink {
 public:
  DirectSink(SQLite::Database& db, const TableLayout& layout, const char* insertion)
      : source_(db, layout.columns), insert_(db, insertion + (" FROM " + source_.name)) {}

  void start(std::int64_t run) override { insert_.bind(1, run); }
  void append(const Batch& batch) override { source_.feed(insert_, batch); }

 private:
  BatchTable source_;
  SQLite::Statement insert_;
};

}  // namespace

std::unique_ptr<Sink> Layout::sink_for(const TableLayout& layout) {
  if (layout.name == "fingerprints") return std::make_unique<DigestSink>(db_, statements_);
  if (layout.destination != Destination::events)
    return series_sink(db_, statements_, prepare(StoredSeries::for_layout(layout)), layout);
  if (layout.name == "files")
    return std::make_unique<DirectSink>(db_, layout, "INSERT INTO files SELECT ?, *");
  if (layout.name == "final_metrics") {
    return std::make_unique<DirectSink>(db_, layout,
                                        "INSERT OR REPLACE INTO final_metrics (run, name, tick, "
                                        "value) SELECT ?, v0, v1, coalesce(v2, v3)");
  }
  if (layout.name == "measures")
    return std::make_unique<DirectSink>(db_, layout,
                                        "INSERT OR REPLACE INTO _measures SELECT ?, *");
  if (layout.name == "sampled")
    return std::make_unique<DirectSink>(db_, layout, "INSERT OR IGNORE INTO _sampled SELECT ?, *");
  if (layout.name == "lives") return life_sink(db_, statements_, layout.columns);
  if (layout.name == "tasks") return keyed_sink(db_, "_tasks", layout.columns, /*changing=*/2);
  return keyed_sink(db_, "_procedures", layout.columns, /*changing=*/3);
}

void Layout::add_param(std::int64_t run, const std::string& name, const Value& value) {
  const auto* text = std::get_if<std::string>(&value);
  statements_.run(
      "INSERT INTO _params (run, name, value) VALUES (?, ?, ?)",
      {run, readable(name),
       text != nullptr ? Cell(readable(*text))
                       : std::visit([](const auto& held) { return Cell(held); }, value)});
}

// A tick that failed did not happen, so what it delivered was still pending when the run ended.
void Layout::undeliver(std::int64_t run, std::int64_t tick) {
  const StoredSeries messages = *find_series("messages");
  statements_.run(
      fmt::format(
          "UPDATE {0} SET {1} = 'pending', {2} = NULL WHERE {3} != 'signal' AND _row IN ("
          "SELECT _row FROM _blocks AS b CROSS JOIN {0} ON _row BETWEEN first_row AND last_row "
          "WHERE b.run = ? AND series = ? AND b.tick = ?)",
          messages.rows(), messages.home_of({"fate", "TEXT"}),
          messages.home_of({"delivered", "INTEGER"}), messages.home_of({"kind", "TEXT"})),
      {run, messages.id, tick});
}

}  // namespace lockstep::detail::schema
