#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <lockstep/schema/archive.hpp>
#include <lockstep/schema/companions.hpp>
#include <lockstep/schema/format.hpp>
#include <lockstep/schema/functions.hpp>
#include <lockstep/schema/series.hpp>
#include <lockstep/schema/sql.hpp>

namespace lockstep::schema {
namespace {

constexpr int format_version = 1;

// 0 for a blank file. Any other is refused unless it is ours, and of a version that is known.
int version_of(SQLite::Database& db, const std::filesystem::path& file) {
  SQLite::Statement identity(db, sql::read::identity);
  identity.executeStep();
  const int application = identity.getColumn(0);
  const int version = identity.getColumn(1);
  if (application == 0 && version == 0 && identity.getColumn(2).getInt() == 0) return 0;
  if (application != application_id) throw Refusal(file.string() + " is not a Lockstep database");
  if (version >= 1 && version <= format_version) return version;
  throw Refusal(fmt::format("{} has format version {}, and this program reads up to version {}",
                            file.string(), version, format_version));
}

void create_tables(SQLite::Database& db) {
  db.exec(mark_as_ours());
  db.exec(sql::layout::version_1);
  db.exec(sql::layout::sweep_summary);
  for (const char* name : {"fingerprints", "messages", "metrics", "task_states"}) {
    prepare_series(db, {name, {}, Destination::builtin_series});
  }
  db.exec(fmt::format("PRAGMA user_version = {}", format_version));
}

// Runs that read as running, but have no writer. One may have ended well in the meantime.
std::vector<std::int64_t> abandoned_runs(SQLite::Database& db, const std::string& path) {
  std::vector<std::int64_t> abandoned;
  for (SQLite::Statement running(db, sql::read::running); running.executeStep();) {
    const std::int64_t run = running.getColumn(0).getInt64();
    if (!has_writer(path, run)) abandoned.push_back(run);
  }
  return abandoned;
}

// A reader cannot mark crashed runs in the file, so it gets a view that does.
void show_crashes(SQLite::Database& db, const std::string& path) {
  const std::vector<std::int64_t> crashed = abandoned_runs(db, path);
  if (crashed.empty()) return;
  std::vector<std::string> columns;
  for (const StoredColumn& column : stored_columns(db, "runs")) {
    columns.push_back(column.name != "status"
                          ? identifier(column.name)
                          : fmt::format("iif(status = 'running' AND id IN ({}), 'crashed', status)"
                                        " AS status",
                                        fmt::join(crashed, ", ")));
  }
  db.exec(fmt::format(fmt::runtime(sql::read::true_status),
                      fmt::arg("columns", fmt::join(columns, ", "))));
}

}  // namespace

std::unique_ptr<WritableFile> open_for_writing(const std::filesystem::path& file, FileKind kind) {
  refuse_companion_name(file);
  int version = 0;
  auto opened = std::make_unique<WritableFile>(
      file, kind, [&](SQLite::Database& db) { version = version_of(db, file); });
  if (version == format_version) return opened;
  naming(file, [&] {
    WriteTransaction transaction(*opened);
    // Another process may have come first.
    if (version_of(opened->db(), file) == 0) create_tables(opened->db());
    transaction.commit();
  });
  return opened;
}

std::shared_ptr<ReadableFile> open_for_reading(const std::filesystem::path& file) {
  auto opened = std::make_shared<ReadableFile>(file);
  naming(file, [&] {
    SQLite::Database& db = opened->db();
    if (version_of(db, file) == 0) throw Refusal(file.string() + " holds no runs yet");
    show_crashes(db, opened->path());
    add_functions(db.getHandle());
    db.exec("PRAGMA query_only = ON");
  });
  return opened;
}

bool is_blank(const std::filesystem::path& file) {
  return naming(file, [&] { return version_of(ReadableFile(file).db(), file) == 0; });
}

void mark_crashes(WritableFile& file) {
  for (const std::int64_t run : abandoned_runs(file.db(), file.path())) {
    SQLite::Statement mark(file.db(), sql::write::crashed);
    mark.bind(1, run);
    mark.exec();
  }
}

std::string identifier(std::string_view name) {
  return '"' + boost::replace_all_copy(std::string(name), "\"", "\"\"") + '"';
}

}  // namespace lockstep::schema
