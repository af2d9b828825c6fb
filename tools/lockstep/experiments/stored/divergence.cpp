#include <lockstep/experiments/stored/divergence.hpp>
#include <nlohmann/json.hpp>

namespace lockstep::detail {

std::vector<Difference> differences(const Json& a, const Json& b) {
  Json both = a;
  both.update(b);
  std::vector<Difference> found;
  for (const auto& [key, value] : both.items()) {
    // As text, because the library takes 2^53 + 1 to equal the nearest double.
    const auto text = [&, &key = key](const Json& side) {
      return json_line(side.value(key, Json()));
    };
    if (const Difference pair{key, text(a), text(b)}; pair.a != pair.b) found.push_back(pair);
  }
  return found;
}

std::vector<std::string> differing_keys(std::string_view a, std::string_view b) {
  std::vector<std::string> keys;
  for (const Difference& part : differences(Json::parse(a), Json::parse(b)))
    keys.push_back(part.name);
  return keys;
}

}  // namespace lockstep::detail
