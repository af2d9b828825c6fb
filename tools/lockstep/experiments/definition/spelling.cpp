#include <fmt/core.h>

#include <boost/algorithm/string.hpp>
#include <charconv>
#include <cmath>
#include <lockstep/experiments/definition/experiment.hpp>
#include <lockstep/experiments/definition/parameters.hpp>
#include <lockstep/experiments/definition/spelling.hpp>
#include <nlohmann/json.hpp>

namespace lockstep::detail {
namespace {

std::string trimmed(std::string_view text) {
  return boost::trim_copy(std::string(text), std::locale::classic());
}

std::vector<std::string> pieces(std::string_view text) {
  std::vector<std::string> all;
  if (!text.empty()) boost::split(all, text, [](char c) { return c == ','; });
  return all;
}

// Also what JSON has no spelling for, such as .5, +1 and 007.
template <class N>
std::optional<N> number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  N value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) return {};
  return value;
}

// An unknown name is refused later, with its place.
std::string type_of_param(const std::vector<ParamInfo>& params, const std::string& name) {
  try {
    return find_param(params, name).type;
  } catch (const InputError&) {
    return "text";
  }
}

}  // namespace

Json value_from_text(std::string_view text, std::string_view type) {
  constexpr std::string_view list = "list of ";
  if (type == "text") return text;
  const std::string word = trimmed(text);
  if (word.starts_with('[') || word.starts_with('{')) return parse_json(word);
  if (type.starts_with(list)) {
    Json items = Json::array();
    for (const std::string& piece : pieces(word)) {
      items.push_back(value_from_text(trimmed(piece), type.substr(list.size())));
    }
    return items;
  }
  if (const auto integer = number<std::int64_t>(word)) return *integer;
  if (const auto real = number<double>(word)) return *real;
  const std::string lower = boost::to_lower_copy(word, std::locale::classic());
  return lower == "true" || lower == "false" || lower == "null" ? parse_json(lower) : Json(text);
}

Margin margin_from_text(std::string_view text, const std::string& place) {
  const bool relative = text.ends_with('%');
  const Json size = value_from_text(text.substr(0, text.size() - (relative ? 1 : 0)), "real");
  return {read_value<double>({size, place}, {.min = 0}) / (relative ? 100 : 1), relative};
}

std::vector<std::string> settings_in(std::string_view text) {
  std::vector<std::string> settings;
  for (const std::string& piece : pieces(text)) {
    // A piece without a name of its own continues the list before it.
    if (settings.empty() || piece.find('=') != std::string::npos) {
      settings.push_back(piece);
    } else {
      settings.back() += ',' + piece;
    }
  }
  return settings;
}

Json params_from_text(const std::vector<std::string>& settings,
                      const std::vector<ParamInfo>& params) {
  Json values = Json::object();
  for (const std::string_view setting : settings) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string_view::npos) {
      throw InputError(fmt::format("'{}' must have the form name=value", setting));
    }
    const std::string name = trimmed(setting.substr(0, equals));
    if (values.contains(name)) throw InputError(fmt::format("'{}' is given twice", name));
    const std::string type = type_of_param(params, name);
    values[name] =
        in_context(name, [&] { return value_from_text(setting.substr(equals + 1), type); });
  }
  return values;
}

Json watcher_from_text(std::string_view spec, const Catalog& catalog) {
  if (trimmed(spec).starts_with('{')) return parse_json(spec);
  const std::size_t colon = std::min(spec.find(':'), spec.size());
  const WatcherType& type = find_named(catalog.watchers, trimmed(spec.substr(0, colon)), "watcher");

  Json watcher = params_from_text(settings_in(spec.substr(std::min(colon + 1, spec.size()))),
                                  watcher_params(type));
  if (watcher.contains("type")) throw InputError("the watcher's type goes before the colon");
  watcher["type"] = type.name;
  return watcher;
}

}  // namespace lockstep::detail
