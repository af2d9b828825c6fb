// `query` and `runs`: print the rows of a statement.
#include <lockstep/cli/output.hpp>
#include <lockstep/commands/commands.hpp>
#include <lockstep/core/errors.hpp>
#include <lockstep/model/params.hpp>
#include <lockstep/schema/archive.hpp>
#include <nlohmann/json.hpp>

namespace lockstep {
namespace {

int print(const Arguments& arguments, auto select) {
  const Format format = format_of(arguments);
  const schema::Archive archive(arguments.db());
  schema::Rows rows = select(archive);
  print_rows(rows, format, arguments.has("raw"));
  return exit_ok;
}

}  // namespace

Command query_command() {
  return {
      .name = "query",
      .operands = {"SQL"},
      .summary = "Run one read-only SQL statement",
      .details =
          "Tables and views: runs, params, samples_<name>, metrics, messages, agents,\n"
          "memberships, tasks, task_states, procedures and fingerprints.",
      .options = {format_option, raw_option, db_option, json_option},
      .examples = {"\"SELECT tick, avg(x * x) FROM samples_positions WHERE run = 1 GROUP BY tick\"",
                   "\"SELECT * FROM metrics WHERE name = 'ant.x.max'\" --format csv"},
      .execute = [](const Arguments& arguments, const Catalog& /*catalog*/) {
        return print(arguments, [&](const schema::Archive& archive) {
          return archive.query(arguments.operands()[0]);
        });
      }};
}

Command runs_command() {
  return {.name = "runs",
          .summary = "List the runs in the database",
          .options = {format_option, raw_option, db_option, json_option},
          .execute = [](const Arguments& arguments, const Catalog& /*catalog*/) {
            return print(arguments, [](const schema::Archive& archive) { return archive.runs(); });
          }};
}

}  // namespace lockstep
