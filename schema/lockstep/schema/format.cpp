#include <fmt/format.h>
#include <sys/file.h>

#include <chrono>
#include <iostream>
#include <lockstep/schema/archive.hpp>
#include <lockstep/schema/file/companions.hpp>
#include <lockstep/schema/file/temporary_folder.hpp>
#include <lockstep/schema/format.hpp>
#include <lockstep/schema/layout/layout.hpp>
#include <lockstep/schema/values/text.hpp>

namespace lockstep::detail::schema {
namespace {

constexpr int format_version = 2;

// 0 for a blank file. Any other is refused unless it is ours, and of a version that is known.
int version_of(SQLite::Database& db, const std::filesystem::path& file) {
  // One statement, so that all three come from one state of the file.
  SQLite::Statement identity(
      db,
      "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) "
      "FROM pragma_application_id, pragma_user_version");
  identity.executeStep();
  const int application = identity.getColumn(0);
  const int version = identity.getColumn(1);
  if (application == 0 && version == 0 && identity.getColumn(2).getInt() == 0) return 0;
  if (application != application_id) throw Refusal(file.string() + " is not a Lockstep database");
  if (version >= 1 && version <= format_version) return version;
  throw Refusal(fmt::format("{} has format version {}, and this program reads up to version {}",
                            file.string(), version, format_version));
}

std::vector<std::int64_t> running_runs(SQLite::Database& db) {
  std::vector<std::int64_t> runs;
  for (Rows run(db.getHandle(), "SELECT id FROM main.runs WHERE status = 'running'"); run.next();)
    runs.push_back(run.integer(0));
  return runs;
}

// Runs that read as running, but have no writer. One may have ended well in the meantime.
std::vector<std::int64_t> abandoned_runs(SQLite::Database& db, const std::string& path) {
  std::vector<std::int64_t> runs = running_runs(db);
  std::erase_if(runs, [&](std::int64_t run) { return has_writer(path, run); });
  return runs;
}

// A reader cannot mark crashed runs in the file. A temporary view named `runs` shows them as
// crashed.
void show_crashes(SQLite::Database& db, const std::string& path) {
  const std::vector<std::int64_t> crashed = abandoned_runs(db, path);
  if (crashed.empty()) return;
  std::vector<std::string> columns;
  for (const std::string& column : Rows(db.getHandle(), "SELECT * FROM runs").columns()) {
    columns.push_back(column != "status"
                          ? identifier(column)
                          : fmt::format("iif(status = 'running' AND id IN ({}), 'crashed', status)"
                                        " AS status",
                                        fmt::join(crashed, ", ")));
  }
  db.exec(
      fmt::format("CREATE TEMP VIEW runs AS SELECT {} FROM main.runs", fmt::join(columns, ", ")));
}

// In format 1, each run's writer held a lock file of its own. Returns the paths of the stale ones.
std::vector<std::string> require_no_old_writer(SQLite::Database& db, const std::string& path) {
  std::vector<std::string> locks;
  for (const std::int64_t run : running_runs(db)) {
    const Descriptor lock(locks.emplace_back(fmt::format("{}-run{}", path, run)), O_RDONLY);
    if (!lock || flock(lock.number(), LOCK_SH | LOCK_NB) == 0) continue;
    throw Refusal(
        fmt::format("an earlier release is writing run {} of {}; this one can open the file once "
                    "that has ended",
                    run, path));
  }
  return locks;
}

// Inside the caller's transaction. Nothing is said unless it takes a while.
void upgrade(SQLite::Database& db, const std::string& name) {
  using Clock = std::chrono::steady_clock;
  auto next_line = Clock::now() + std::chrono::milliseconds(500);
  Layout(db).upgrade_from_version_1([&](double share) {
    if (Clock::now() < next_line) return;
    next_line = Clock::now() + std::chrono::seconds(2);
    std::cerr << fmt::format("Upgrading {} to format {}: {:.0f}%\n", name, format_version,
                             100 * share);
  });
}

void bring_up_to_date(WritableFile& file, const std::string& name) {
  int version = 0;
  std::vector<std::string> old_locks;
  try {
    in_transaction(file, [&] {
      version = version_of(file.db(), name);  // Another process may have come first.
      if (version == 0) Layout(file.db()).create();
      if (version == 1) {
        old_locks = require_no_old_writer(file.db(), file.path());
        upgrade(file.db(), name);
      }
      file.db().exec(fmt::format("{}; PRAGMA user_version = {}", mark_as_ours(), format_version));
    });
  } catch (const Refusal&) {
    throw;
  } catch (const std::exception& error) {
    if (version != 1) throw;
    throw std::runtime_error(
        fmt::format("{}\n{} is still of format 1. Its upgrade needs room for twice its size",
                    error.what(), name));
  }
  for (const std::string& lock : old_locks) unlink(lock.c_str());
  if (version == 1 && file.kind() == FileKind::lasting)
    std::cerr << fmt::format("{} has been upgraded to format {}.\n", name, format_version);
}

// A command may open one file many times, so the copy lasts until the process ends.
std::string upgraded_copy(ReadableFile& original, const std::string& name) {
  static const TemporaryFolder folder;
  static std::map<std::pair<std::string, std::filesystem::file_time_type>, std::string> copies;
  std::string& copy = copies[{original.path(), std::filesystem::last_write_time(original.path())}];
  if (!copy.empty()) return copy;
  const std::string draft = folder / fmt::format("{}.db", copies.size());
  try {
    SQLite::Statement vacuum(original.db(), "VACUUM INTO ?");
    vacuum.bind(1, draft);
    vacuum.exec();
  } catch (const SQLite::Exception& error) {
    throw std::runtime_error(fmt::format(
        "{} is of format 1, and is read through a copy in the temporary folder (TMPDIR), which "
        "cannot be made: {}",
        name, error.what()));
  }
  original.check_unchanged();
  WritableFile file(draft, FileKind::scratch, [](SQLite::Database& /*db*/) {});
  bring_up_to_date(file, name);
  return copy = draft;
}

}  // namespace

std::unique_ptr<WritableFile> open_for_writing(const std::filesystem::path& file, FileKind kind) {
  refuse_companion_name(file);
  int version = 0;
  auto opened = std::make_unique<WritableFile>(
      file, kind, [&](SQLite::Database& db) { version = version_of(db, file); });
  if (version != format_version) bring_up_to_date(*opened, file);
  return opened;
}

std::shared_ptr<ReadableFile> open_for_reading(const std::filesystem::path& file) {
  // With a log, another program has the file open, and may depend on its format.
  const bool is_in_use = id_of(full_path(file) + "-wal").has_value();
  auto opened = std::make_shared<ReadableFile>(file);
  naming(file, [&] {
    const int version = version_of(opened->db(), file);
    if (version == 0) throw Refusal(file.string() + " holds no runs yet");
    if (version < format_version) {
      require_no_old_writer(opened->db(), opened->path());
      const bool in_place = opened->is_writable() && !is_in_use;
      if (in_place) open_for_writing(file, FileKind::lasting);
      opened =
          std::make_shared<ReadableFile>(in_place ? file.string() : upgraded_copy(*opened, file));
    }
    show_crashes(opened->db(), opened->path());
    opened->db().exec("PRAGMA query_only = ON");
  });
  return opened;
}

bool is_blank(const std::filesystem::path& file) {
  if (file == no_database || !exists(file)) return true;
  return naming(file, [&] { return version_of(ReadableFile(file).db(), file) == 0; });
}

void mark_crashes(WritableFile& file) {
  for (const std::int64_t run : abandoned_runs(file.db(), file.path()))
    file.db().exec(fmt::format("UPDATE runs SET status = 'crashed' WHERE id = {}", run));
}

}  // namespace lockstep::detail::schema
