#include <algorithm>
#include <lockstep/core/errors.hpp>
#include <lockstep/experiments/definition/parameters.hpp>
#include <nlohmann/json.hpp>

namespace lockstep::detail {
namespace {

// A map takes any key.
std::optional<ParamInfo> declared(const std::vector<ParamInfo>& params, const std::string& key) {
  for (ParamInfo param : params) {
    if (param.name != key && param.name != "*") continue;
    param.name = key;
    return param;
  }
  return std::nullopt;
}

// From the outermost parameter to the one that is named. A name may have dots of its own.
std::vector<ParamInfo> path_to(const std::vector<ParamInfo>& params, const std::string& name) {
  const std::size_t dot = name.find('.');
  const std::optional<ParamInfo> outer =
      dot == std::string::npos || std::ranges::count(params, name, &ParamInfo::name) > 0
          ? std::nullopt
          : declared(params, name.substr(0, dot));
  if (!outer || outer->members == nullptr) {
    const std::optional<ParamInfo> whole = declared(params, name);
    return {whole ? *whole : find_named(params, name, "parameter")};
  }
  std::vector<ParamInfo> path =
      in_context(outer->name, [&] { return path_to(outer->members(), name.substr(dot + 1)); });
  path.insert(path.begin(), *outer);
  return path;
}

}  // namespace

ParamInfo find_param(const std::vector<ParamInfo>& params, const std::string& name) {
  ParamInfo param = path_to(params, name).back();
  param.name = name;
  return param;
}

void set_param(Json& values, const std::vector<ParamInfo>& params, const std::string& name,
               const Json& value) {
  Json* place = &values;
  const std::vector<ParamInfo> path = name.find('.') == std::string::npos
                                          ? std::vector<ParamInfo>{{name, "", "", ""}}
                                          : path_to(params, name);
  for (const ParamInfo& param : path) {
    if (place->is_null()) *place = Json::object();
    if (!place->is_object()) return;  // It is refused when it is read.
    if (!place->contains(param.name) && !param.initial.empty())
      (*place)[param.name] = Json::parse(param.initial);
    place = &(*place)[param.name];
  }
  *place = value;
}

// Keys are in order, so a parameter comes before its members.
Json nested(const Json& values, const std::vector<ParamInfo>& params) {
  Json all = Json::object();
  for (const auto& [name, value] : values.items()) set_param(all, params, name, value);
  return all;
}

Json flattened(const Json& values) {
  Json flat = Json::object();
  for (const auto& [name, value] : values.items()) {
    if (!value.is_object() || value.empty()) {
      flat[name] = value;
      continue;
    }
    const Json members = flattened(value);
    for (const auto& [key, member] : members.items()) flat[(name + '.') += key] = member;
  }
  return flat;
}

std::vector<std::string> drop_unknown(Json& values, const std::vector<ParamInfo>& params) {
  std::vector<std::string> dropped;
  for (auto entry = values.begin(); entry != values.end();) {
    const std::optional<ParamInfo> param = declared(params, entry.key());
    if (param && param->members != nullptr && entry->is_object()) {
      for (const std::string& member : drop_unknown(*entry, param->members()))
        dropped.push_back((entry.key() + '.') += member);
    }
    if (!param) dropped.push_back(entry.key());
    entry = param ? std::next(entry) : values.erase(entry);
  }
  return dropped;
}

schema::Value sql_value_of(const std::string& json) {
  if (json.starts_with('[') || json.starts_with('{')) return json;
  const Json value = Json::parse(json);
  if (value.is_null()) return {};
  if (value.is_boolean()) return std::int64_t{value.get<bool>() ? 1 : 0};
  if (value.is_number_integer()) return value.get<std::int64_t>();
  if (value.is_number_float()) return value.get<double>();
  return value.get<std::string>();
}

}  // namespace lockstep::detail
