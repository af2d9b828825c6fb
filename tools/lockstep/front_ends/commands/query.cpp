// `query` and `runs`: print the rows of a statement.
#include <fmt/core.h>
#include <unistd.h>

#include <boost/algorithm/string/find.hpp>
#include <iostream>
#include <lockstep/analysis/statistics/sql_aggregates.hpp>
#include <lockstep/front_ends/commands/commands.hpp>
#include <lockstep/schema/archive.hpp>
#include <set>

namespace lockstep::detail {
namespace {

std::string statement_from(const Arguments& arguments) {
  const bool given = !arguments.operands().empty() && arguments.operands()[0] != "-";
  if (given && arguments.has("file")) throw InputError("give the SQL or --file, not both");
  if (given) return arguments.operands()[0];
  if (arguments.operands().empty() && !arguments.has("file") && isatty(STDIN_FILENO) != 0)
    throw InputError("SQL is missing: give it as an argument, with --file or on standard input");
  std::string text = read_whole_file(arguments.value("file").value_or("/dev/stdin"), 64);
  if (text.find('\0') != std::string::npos)
    throw InputError("the SQL is not UTF-8 text; if it is UTF-16, save it as UTF-8");
  return text;
}

std::pair<std::string, std::string> split_setting(const std::string& setting) {
  const std::size_t equals = setting.find('=');
  if (equals == std::string::npos)
    throw InputError(fmt::format("'{}' must have the form name=value", setting));
  return {setting.substr(0, equals), setting.substr(equals + 1)};
}

// A number, or text. Quotes make text of what would read as a number.
schema::Value parameter_from(const std::string& text) {
  if (text.size() > 1 && text.starts_with('\'') && text.ends_with('\''))
    return text.substr(1, text.size() - 2);
  if (text.find_first_of("[{") != std::string::npos) return text;
  const Json value = value_from_text(text, "real");
  if (value.is_number_integer()) return value.get<std::int64_t>();
  return value.is_number() ? schema::Value(value.get<double>()) : text;
}

// Adds the nearest name to SQLite's "no such column: x".
[[noreturn]] void refuse(const schema::Archive& archive, const std::string& sql,
                         const std::string& error) {
  for (const std::string what : {"column", "table"}) {
    const std::string start = fmt::format("no such {}: ", what);
    if (!error.starts_with(start)) continue;
    std::set<std::string> names;
    for (schema::Rows known = archive.known_columns(); known.next();) {
      if (what == "table" || boost::ifind_first(sql, known.text(0)))
        names.emplace(known.text(what == "table" ? 0 : 1));
    }
    if (names.empty()) break;
    const std::string name = error.substr(start.size());
    const std::string hint =
        unknown_name(what, name.substr(name.rfind('.') + 1), {names.begin(), names.end()});
    throw InputError(error + hint.substr(hint.find("; did you mean")));
  }
  throw InputError(error);
}

int query(const Arguments& arguments, const Catalog& /*catalog*/) {
  const Format format = format_of(arguments);
  const std::string sql = statement_from(arguments);
  schema::NamedValues parameters;
  for (const std::string& setting : arguments.values("param")) {
    const auto [name, text] = split_setting(setting);
    parameters.emplace_back(name, parameter_from(text));
  }
  schema::Archive archive = open_with_statistics(arguments.db());
  for (const std::string& setting : arguments.values("attach")) {
    const bool named = setting.find('=') != std::string::npos && !std::filesystem::exists(setting);
    const auto [name, file] =
        named ? split_setting(setting)
              : std::pair{std::filesystem::path(setting).stem().string(), setting};
    archive.attach(file, name);
  }
  std::optional<schema::Rows> rows;
  try {
    rows = archive.query_by_name(sql, parameters);
  } catch (const schema::Refusal& refusal) {
    refuse(archive, sql, refusal.what());
  }
  print_rows(*rows, format, arguments.has("raw"), std::cout);
  return exit_ok;
}

int list_runs(const Arguments& arguments, const Catalog& /*catalog*/) {
  const Format format = format_of(arguments);
  const schema::Archive archive(arguments.db());
  schema::Rows rows = archive.runs();
  print_rows(rows, format, arguments.has("raw"), std::cout);
  return exit_ok;
}

}  // namespace

Command query_command() {
  return {
      .name = "query",
      .operands = {"[SQL]"},
      .summary = "Run one read-only SQL statement",
      .details =
          "Without SQL or --file, it reads standard input. The `schema` command lists the tables.\n"
          "It adds the aggregates sd, variance, median, quantile(x, p) and correlation(x, y).",
      .options = {{"file,f", "FILE", "Read the SQL from this file"},
                  {"param,p", "NAME=VALUE",
                   "A value for :NAME, or for ?1 if NAME is 1; may be repeated", true},
                  {"attach", "[NAME=]FILE",
                   "Also read this database, as NAME.runs and so on; may be repeated", true},
                  format_option,
                  raw_option,
                  db_option,
                  json_option},
      .examples =
          {"\"SELECT tick, sd(x) FROM samples_positions WHERE run = :run GROUP BY tick\" -p run=1",
           "\"SELECT * FROM metrics WHERE name = 'ant.x.max'\" --format csv",
           "--file changes.sql --attach old.db"},
      .execute = query};
}

Command runs_command() {
  return {.name = "runs",
          .summary = "List the runs in the database",
          .options = {format_option, raw_option, db_option, json_option},
          .execute = list_runs};
}

}  // namespace lockstep::detail
