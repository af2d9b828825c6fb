#include <fmt/format.h>
#include <fnmatch.h>

#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <lockstep/comparison/comparison.hpp>
#include <lockstep/experiment/spelling.hpp>
#include <lockstep/runs/run_group.hpp>

namespace lockstep {
namespace {

bool is_spelled(const Json& value, const std::string& text) {
  const bool of_text = value.is_array() && !value.empty() && value[0].is_string();
  return value == value_from_text(text, value.is_string()  ? "text"
                                        : of_text          ? "list of text"
                                        : value.is_array() ? "list of real"
                                                           : "real");
}

}  // namespace

GroupName::GroupName(const std::string& name, const std::string& default_file)
    : location_(locate(name.ends_with(".db") ? name + ':' : name, default_file)),
      archive_(location_.file) {
  if (std::ranges::count(archive_.labels(), location_.run) > 0) {
    label_ = location_.run;
    return;
  }
  for (const std::string& setting : settings_in(location_.run)) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos) {
      label_ = setting;
    } else if (!values_
                    .emplace(boost::trim_copy(setting.substr(0, equals)),
                             setting.substr(equals + 1))
                    .second) {
      throw InputError(fmt::format("'{}' gives a parameter twice", name));
    }
  }
}

bool GroupName::admits(const Json& experiment) {
  const Json params = experiment.value("params", Json::object());
  params_seen_.update(params);
  return std::ranges::all_of(values_, [&](const auto& wanted) {
    return params.contains(wanted.first) && is_spelled(params[wanted.first], wanted.second);
  });
}

void GroupName::refuse_as_empty(std::string_view kind_of_run) const {
  const std::vector<std::string> labels = archive_.labels();
  if (!label_.empty() && std::ranges::count(labels, label_) == 0) {
    throw InputError(fmt::format("{}: {}", location_.file, unknown_name("label", label_, labels)));
  }
  std::vector<std::string> known;
  for (const auto& [param, value] : params_seen_.items()) known.push_back(param);
  for (const auto& [param, value] : values_) {
    if (!known.empty() && !params_seen_.contains(param))
      throw InputError(unknown_name("parameter", param, known));
  }
  throw InputError(fmt::format("{} has no {}{}", location_.file, kind_of_run,
                               location_.run.empty() ? "" : " that fits '" + location_.run + "'"));
}

Json conditions_of(Json experiment) {
  Json conditions = experiment.value("params", Json::object());
  for (const char* key : {"params", "seed", "label", "watchers", "fingerprint_every"})
    experiment.erase(key);
  for (const auto& [key, value] : experiment.items())
    conditions[conditions.contains(key) ? "experiment." + key : key] = value;
  return conditions;
}

bool fits(const std::string& metric, const std::vector<std::string>& patterns) {
  return std::ranges::any_of(patterns, [&](std::string pattern) {
    // Names such as person[health=ill].count have brackets of their own.
    for (const std::string special : {"\\", "[", "?"})
      boost::replace_all(pattern, special, '\\' + special);
    return fnmatch(pattern.c_str(), metric.c_str(), 0) == 0;
  });
}

double number_of(const schema::Value& value) {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return static_cast<double>(*integer);
  const auto* real = std::get_if<double>(&value);
  return real != nullptr ? *real : std::numeric_limits<double>::quiet_NaN();
}

RunGroup::RunGroup(GroupName& name, const std::string& spelling) {
  for (schema::Rows rows = name.archive().finished_runs(name.label()); rows.next();) {
    Json experiment = Json::parse(rows.text(2));
    if (!name.admits(experiment)) continue;
    Json own = conditions_of(std::move(experiment));
    add_files(name.archive(), rows.integer(0), own);
    if (!runs.empty() && own != conditions) {
      throw InputError(fmt::format(
          "the group '{}' mixes runs that differ in {}; choose one value, as in label,name=value",
          spelling, fmt::join(differing_keys(conditions.dump(), own.dump()), ", ")));
    }
    conditions = std::move(own);
    repeats += runs.insert_or_assign(rows.integer(1), rows.integer(0)).second ? 0 : 1;
  }
  if (runs.empty()) name.refuse_as_empty("finished run");
}

}  // namespace lockstep
