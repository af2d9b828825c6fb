#include <fmt/format.h>

#include <boost/algorithm/string/trim.hpp>
#include <lockstep/analysis/selection/group_name.hpp>
#include <lockstep/experiments/definition/parameters.hpp>
#include <lockstep/experiments/definition/spelling.hpp>
#include <set>

namespace lockstep::detail {
namespace {

constexpr std::string_view file_key = "file ";

// For a value that is too long to type, or has commas in it.
std::string stand_in_for(const Json& value) {
  return '#' + to_hex(hash_text(value.dump())).substr(0, 8);
}

// Format 1 has a float parameter with all its digits, as 0.10000000149011612 for 0.1.
bool is_same_number(double stored, double typed, bool as_floats) {
  if (stored == typed) return true;
  if (std::max(std::abs(stored), std::abs(typed)) > std::numeric_limits<float>::max()) return false;
  const auto rounded = static_cast<float>(typed);
  return stored == as_typed(rounded) ? as_floats : stored == rounded;
}

bool is_same_value(const Json& stored, const Json& typed, bool as_floats) {
  if (stored.is_number_float() && typed.is_number())
    return is_same_number(stored, typed, as_floats);
  if (!stored.is_array() || !typed.is_array()) return stored == typed;
  return std::ranges::equal(
      stored, typed, [&](const Json& a, const Json& b) { return is_same_value(a, b, as_floats); });
}

bool is_spelled(const Json& value, const std::string& text, bool as_floats) {
  if (text.starts_with('#') && text == stand_in_for(value)) return true;
  if (value.is_null()) return text.empty() || text == "null";
  const bool of_text = value.is_array() && !value.empty() && value[0].is_string();
  return is_same_value(value,
                       value_from_text(text, value.is_string()  ? "text"
                                             : of_text          ? "list of text"
                                             : value.is_array() ? "list of real"
                                                                : "real"),
                       as_floats);
}

// A file is named by the start of its digest, or by a file on disk that has its contents.
std::string digest_named(const std::string& text) {
  std::error_code not_a_file;
  return std::filesystem::is_regular_file(text, not_a_file)
             ? to_hex(hash_text(read_whole_file(text, InputFiles::most_mebibytes)))
             : text;
}

bool has_file(const Arm& arm, const std::string& key, const std::string& digest) {
  bool has_any = false;
  for (const auto& [name, value] : arm.conditions.items()) {
    if (key == "file" ? !name.starts_with(file_key) : name != key) continue;
    if (value.get<std::string>().starts_with(digest)) return true;
    has_any = true;
  }
  return !has_any && digest == "null";
}

}  // namespace

GroupName::GroupName(const std::string& name, const std::vector<Arm>& arms) {
  std::set<std::string> labels;
  std::set<std::string> params;
  for (const Arm& arm : arms) {
    labels.insert({arm.label, arm.study});
    for (const auto& [key, value] : arm.conditions.items()) params.insert(key);
  }
  labels.erase("");
  // A label may have commas of its own, so the longest that the name starts with comes first.
  std::string_view rest = name;
  for (bool found = true; found;) {
    const auto label = std::find_if(labels.rbegin(), labels.rend(), [&](const std::string& known) {
      return rest == known || rest.starts_with(known + ',');
    });
    found = label != labels.rend();
    if (found) rest.remove_prefix(std::min(labels_.emplace_back(*label).size() + 1, rest.size()));
  }

  std::set<std::string> keys{"label", "swept", "file", "ticks", "set", "inputs", "clock"};
  keys.insert(params.begin(), params.end());
  for (const std::string& setting : settings_in(rest)) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos)
      throw InputError(unknown_name("label", setting, {labels.begin(), labels.end()}));
    const std::string key = boost::trim_copy(setting.substr(0, equals));
    const std::string text = setting.substr(equals + 1);
    const bool is_file = key.starts_with(file_key) || (key == "file" && !params.contains(key));
    if (key == "experiment.build" || (key == "build" && !params.contains(key))) {
      build_ = boost::trim_copy(text);
    } else if (!is_file && std::ranges::count(settings_ | std::views::keys, key) > 0) {
      throw InputError(fmt::format("'{}' gives {} twice", name, key));
    } else if (!keys.contains(key) && text.starts_with('{')) {
      const Json members = flattened({{key, parse_json(text)}});
      for (const auto& [member, value] : members.items())
        settings_.emplace_back(member, value.is_string() ? value.get<std::string>() : value.dump());
    } else if (!keys.contains(key) && key != "experiment.label" && !arms.empty()) {
      throw InputError(unknown_name("parameter", key, {params.begin(), params.end()}));
    } else {
      settings_.emplace_back(key, is_file ? digest_named(text) : text);
    }
  }
}

bool GroupName::admits(const Arm& arm, bool as_floats) const {
  const auto has_label = [&](const std::string& label) {
    return label == arm.label || label == arm.study;
  };
  const auto has_setting = [&](const auto& setting) {
    const auto& [key, text] = setting;
    return key.starts_with(file_key) || (key == "file" && !arm.conditions.contains(key))
               ? has_file(arm, key, text)
               : is_spelled(condition_of(arm, key), text, as_floats);
  };
  return std::ranges::all_of(labels_, has_label) && std::ranges::all_of(settings_, has_setting);
}

// A float that was typed with too many digits has lost some, which a double's value would not have.
std::vector<Arm> GroupName::choose(std::vector<Arm> arms) const {
  const bool as_floats =
      std::ranges::none_of(arms, [&](const Arm& arm) { return admits(arm, false); });
  std::erase_if(arms, [&](const Arm& arm) { return !admits(arm, as_floats); });
  return arms;
}

std::string setting_for(const std::string& condition, const Json& value) {
  if (condition.starts_with(file_key) && value.is_string())
    return "file=" + value.get<std::string>().substr(0, 8);
  const std::string text = value.is_string() ? value.get<std::string>() : value.dump();
  const bool can_be_typed = text.size() <= 40 && text.find_first_of("=:\n") == std::string::npos;
  return fmt::format("{}={}", condition, can_be_typed ? text : stand_in_for(value));
}

}  // namespace lockstep::detail
