// The commands of every Lockstep program.
#pragma once

#include <fmt/core.h>

#include <lockstep/common/output.hpp>
#include <lockstep/experiments/definition/spelling.hpp>
#include <lockstep/experiments/processes/crash_guard.hpp>
#include <lockstep/front_ends/terminal/command.hpp>
#include <nlohmann/json.hpp>

namespace lockstep::detail {

std::vector<Command> all_commands();

Command new_command();
Command complete_command();
Command models_command();
Command watchers_command();
Command run_command();
Command runs_command();
Command show_command();
Command query_command();
Command compare_command();
Command replay_command();
Command resume_command();
Command delete_command();
Command verify_command();
Command audit_command();
Command sweep_command();
Command summary_command();
Command merge_command();
Command schema_command();
Command export_command();
Command report_command();

/// `compare --groups`.
int compare_groups(const Arguments& arguments);

/// In place of any command, after its model has crashed.
int explain_crash(const CrashGuard::Crash& crash, const Arguments& arguments,
                  const Catalog& catalog);

/// An option's value, converted and checked as it would be in a file. Empty if it is not given.
template <class T, class... Range>
std::optional<T> option_value(const Arguments& arguments, const std::string& name, Range... range) {
  const auto text = arguments.value(name);
  if (!text) return std::nullopt;
  const Json value = value_from_text(*text, std::is_enum_v<T> ? "text" : "real");
  return read_value<T>({value, "--" + name}, {range...});
}

inline constexpr Option format_option{"format", "FORMAT", "table (default), csv, json or jsonl"};
inline constexpr Option raw_option{
    "raw", nullptr, "In CSV, put no apostrophe before text that a spreadsheet would run"};

inline constexpr Option metric_option{
    "metric", "NAME", "Only this metric, where * stands for any text; may be repeated", true};

inline void refuse_options(const Arguments& arguments, std::initializer_list<std::string> names,
                           const std::string& why) {
  for (const std::string& name : names) {
    if (arguments.has(name)) throw InputError(fmt::format("--{} {}", name, why));
  }
}

inline Format format_of(const Arguments& arguments) {
  const bool json = arguments.has("json");
  const Format format =
      option_value<Format>(arguments, "format").value_or(json ? Format::json : Format::table);
  if (json && format != Format::json) throw InputError("--json and --format contradict each other");
  return format;
}

inline constexpr const char* run_names_help =
    "A run is named by its id, by `last`, or by a label that only it has.\n"
    "Any of these may follow a file and a colon, as in old.db:3.";

}  // namespace lockstep::detail
