#include <fmt/compile.h>

#include <algorithm>
#include <lockstep/values/fields/json_text.hpp>
#include <lockstep/world/common/digest.hpp>

namespace lockstep::detail {

std::string to_hex(std::uint64_t hash) { return fmt::format(FMT_COMPILE("{:016x}"), hash); }

std::string parts_as_json(const Digest& digest) {
  std::string json = "{";
  json.reserve(40 * digest.parts.size());
  for (const Digest::Part& part : digest.parts) {
    append_json_key(part.name, json);
    fmt::format_to(std::back_inserter(json), FMT_COMPILE("\"{:016x}\""), part.hash);
  }
  return json += '}';
}

}  // namespace lockstep::detail
