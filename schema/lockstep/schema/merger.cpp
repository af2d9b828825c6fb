#include <fmt/format.h>

#include <lockstep/schema/connection.hpp>
#include <lockstep/schema/merger.hpp>

namespace lockstep::detail::schema {

Merger::Merger(Store store) : store_(std::move(store)) {
  WritableFile& file = *store_.connection_->file;
  file.copy_log_on_another_thread();
  file.db().exec("PRAGMA temp_store = MEMORY");
}

void Merger::merge(const std::filesystem::path& source) {
  Connection& connection = *store_.connection_;
  const auto reader = open_for_reading(source);
  connection.statements.run("ATTACH ? AS source", {reader->uri()});
  try {
    naming(source, [&] { merge_attached(*reader); });
  } catch (...) {
    connection.file->db().tryExec("DETACH source");
    throw;
  }
  connection.file->db().exec("DETACH source");
}

void Merger::merge_attached(ReadableFile& reader) {
  // Many small runs share a transaction. The time that a run took stands for its size.
  constexpr std::size_t most_runs = 1000;
  constexpr double most_seconds = 0.5;
  std::vector<std::vector<std::int64_t>> batches(1);
  double seconds = 0;
  for (Rows run(store_.connection_->file->db().getHandle(),
                "SELECT id, status, coalesce(seconds, 0.0), "
                "EXISTS (SELECT * FROM main.runs WHERE uuid = r.uuid) FROM source.runs AS r ORDER "
                "BY id");
       run.next();) {
    const std::int64_t id = run.integer(0);
    if (run.integer(3) != 0) {
      ++tally_.present;
    } else if (run.text(1) == "running" && has_writer(reader.path(), id)) {
      ++tally_.running;
    } else {
      if (batches.back().size() == most_runs || seconds > most_seconds) {
        batches.emplace_back();
        seconds = 0;
      }
      batches.back().push_back(id);
      seconds += std::get<double>(run.cell(2));
    }
  }
  for (const auto& batch : batches) {
    if (!batch.empty()) copy(reader, batch);
  }
  if (store_.connection_->layout.source_has_plans())
    change([&] { store_.connection_->layout.copy_plans(); });
}

// BEGIN IMMEDIATE would lock the source's writers out too. A first write locks this file alone.
void Merger::change(const std::function<void()>& work) {
  WritableFile& file = *store_.connection_->file;
  file.db().exec("BEGIN");
  in_transaction(file, [&] {
    file.db().exec("DELETE FROM main.runs WHERE false");
    work();
  });
}

void Merger::copy(ReadableFile& reader, const std::vector<std::int64_t>& runs) {
  Connection& connection = *store_.connection_;
  WritableFile& file = *connection.file;
  std::map<std::int64_t, std::int64_t> new_ids;
  change([&] {
    connection.layout.restore_statistics();
    std::vector<std::string> columns = connection.layout.copied_columns("runs");
    std::erase(columns, R"("status")");
    // A run that still reads as running has lost its writer. Another merge may have come first.
    const std::string insertion = fmt::format(
        "INSERT INTO main.runs (status, {0}) "
        "SELECT iif(status = 'running', 'crashed', status), {0} FROM source.runs AS r "
        "WHERE id = ?1 AND NOT EXISTS (SELECT * FROM main.runs WHERE uuid = r.uuid)",
        fmt::join(columns, ", "));
    for (const std::int64_t run : runs) {
      if (connection.statements.run(insertion, {run}) > 0)
        new_ids[run] = file.db().getLastInsertRowid();
    }
    if (file.kind() != FileKind::discarded) connection.layout.copy_runs(new_ids);
    reader.check_unchanged();
  });
  tally_.added += std::ssize(new_ids);
  tally_.present += std::ssize(runs) - std::ssize(new_ids);
}

}  // namespace lockstep::detail::schema
