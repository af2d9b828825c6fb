// The plans of sweeps, and what else decides which runs count together.
#include <fmt/format.h>

#include <lockstep/schema/layout/layout.hpp>
#include <lockstep/schema/sql.hpp>
#include <lockstep/schema/values/text.hpp>

namespace lockstep::detail::schema {

namespace {

// (plan, sweep) of the arms that have a run which meets the condition.
std::string plans_with_runs(const std::string& condition) {
  return fmt::format(R"(
      SELECT rowid AS plan, build_id || planned_at AS sweep FROM _plans AS p WHERE EXISTS (
        SELECT * FROM _seeds AS s WHERE s.first_seed = p.first_seed AND p.arm || p.build_id || seed IN (
          SELECT arm || build_id || seed FROM sweep_runs CROSS JOIN runs ON id = run WHERE {0}
          UNION ALL
          SELECT arm || r.build_id || seed FROM _reused AS r CROSS JOIN runs ON id = run WHERE {0})))",
                     condition);
}

}  // namespace

const char* const Layout::final_values_of_runs =
    "SELECT name, v.value, watcher, until, listed.key "
    "FROM json_each(?1) AS listed CROSS JOIN _final_values AS v ON run = listed.value";

void Layout::create_study_tables() {
  for (const auto& [table, column] : {std::pair{"runs", "libraries"},
                                      {"runs", "working_folder"},
                                      {"runs", "experiment_file"},
                                      {"runs", "earlier_builds"},
                                      {"runs", "error_kind"},
                                      {"sweep_runs", "sweep_label"}}) {
    // In a file of format 1, the user may have added a column of that name.
    if (query("SELECT 1 FROM pragma_table_info(?) WHERE name = ? COLLATE NOCASE", {table, column})
            .next()) {
      throw Refusal(
          fmt::format("this release needs the name of your column {}.{}; rename it with "
                      "ALTER TABLE in sqlite3",
                      table, column));
    }
    db_.exec(fmt::format("ALTER TABLE {} ADD COLUMN {} TEXT", table, column));
  }
  db_.exec(sql::studies);
}

void Layout::create_study_views() {
  db_.exec(sql::pools);
  db_.exec(sql::sweep_summary);
}

void Layout::add_plan(const std::string& build_id, const std::vector<PlannedArm>& arms,
                      const std::vector<std::int64_t>& seeds) {
  const double now = wall_time();
  for (std::int64_t replicate = 0; const std::int64_t seed : seeds)
    statements_.run("INSERT OR IGNORE INTO _seeds VALUES (?, ?, ?)", {seeds[0], ++replicate, seed});
  for (std::int64_t place = 0; const PlannedArm& arm : arms) {
    statements_.run(
        "INSERT OR REPLACE INTO _plans VALUES "
        "(?, ?, ?, ?, strftime('%Y-%m-%dT%H:%M:%fZ', ?, 'unixepoch'), ?, nullif(?, ''), nullif(?, "
        "''), ?)",
        {arm.arm, build_id, seeds[0], std::ssize(seeds), now, place++, arm.study, arm.replaces,
         arm.experiment});
  }
}

void Layout::add_reuse(std::int64_t run, const std::string& build_id, const SweepPlace& place) {
  statements_.run("INSERT OR REPLACE INTO _reused SELECT id, ?2, ?3, ?4 FROM runs WHERE id = ?1",
                  {run, build_id, place.arm, place.digest});
}

void Layout::renew(std::int64_t run) {
  statements_.run(
      "INSERT OR REPLACE INTO _renewed SELECT id, strftime('%Y-%m-%dT%H:%M:%fZ') FROM runs WHERE "
      "id = ?",
      {run});
}

bool Layout::source_has_plans() const { return query("SELECT 1 FROM source._plans").next(); }

void Layout::copy_plans() {
  db_.exec(R"(
      INSERT OR IGNORE INTO main._seeds SELECT * FROM source._seeds;
      INSERT OR REPLACE INTO main._plans SELECT * FROM source._plans AS theirs WHERE NOT EXISTS (
        SELECT * FROM main._plans WHERE arm = theirs.arm AND build_id = theirs.build_id
          AND first_seed = theirs.first_seed AND planned_at >= theirs.planned_at);
      INSERT OR IGNORE INTO main._reused SELECT ours.id, r.build_id, arm, digest
      FROM source._reused AS r CROSS JOIN source.runs AS theirs ON theirs.id = run
      CROSS JOIN main.runs AS ours USING (uuid))");
}

// An arm's plan is deleted with the arm's last run. The plans of arms that never had a run are
// deleted with the sweep's last run.
void Layout::erase_plans_of(const std::string& runs) {
  db_.exec(fmt::format(R"(
      WITH touched AS ({}), alive AS ({})
      DELETE FROM _plans WHERE rowid NOT IN (SELECT plan FROM alive) AND (
        rowid IN (SELECT plan FROM touched)
        OR build_id || planned_at IN (SELECT sweep FROM touched EXCEPT SELECT sweep FROM alive)))",
                       plans_with_runs("id IN " + runs), plans_with_runs("id NOT IN " + runs)));
}

void Layout::erase_unused_plans() {
  db_.exec(
      fmt::format("DELETE FROM _plans WHERE rowid NOT IN (SELECT plan FROM ({}));"
                  "DELETE FROM _seeds WHERE first_seed NOT IN (SELECT first_seed FROM _plans)",
                  plans_with_runs("true")));
}

Rows Layout::pooled_runs() const {
  return query(
      "SELECT arm, build_id, files, seed, run, digest, outcome, standing, ran_at, plan, superseded "
      "FROM _pooled_runs");
}

Rows Layout::plans() const {
  return query("SELECT rowid, study, experiment FROM _plans ORDER BY planned_at, place");
}

Rows Layout::readings() const { return query("SELECT run, path, digest FROM _files"); }

Rows Layout::sampled_parts(std::int64_t run) const {
  return query("SELECT part FROM _sampled WHERE run = ?", {run});
}

}  // namespace lockstep::detail::schema
