#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <lockstep/values/fields/json_text.hpp>
#include <nlohmann/json.hpp>

namespace lockstep::detail {
namespace {

void append_digits(auto value, std::string& out) {
  std::array<char, 32> digits{};
  const char* end = std::to_chars(digits.begin(), digits.end(), value).ptr;
  out.append(digits.data(), end - digits.data());
}

}  // namespace

void append_json_number(std::int64_t value, std::string& out) { append_digits(value, out); }
void append_json_number(std::uint64_t value, std::string& out) { append_digits(value, out); }

void append_json_number(double value, std::string& out) {
  if (std::isnan(value)) {
    out += "null";
  } else if (std::isinf(value)) {
    out += value > 0 ? "1e999" : "-1e999";
  } else {
    const std::size_t start = out.size();
    append_digits(value, out);
    // Readers take a number without a point for an integer.
    if (out.find_first_of(".e", start) == std::string::npos) out += ".0";
  }
}

void append_json_string(std::string_view text, std::string& out) {
  const auto plain = [](unsigned char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::ranges::all_of(text, plain)) {  // The usual case must not allocate.
    out += '"';
    out += text;
    out += '"';
  } else {
    out += json_line(nlohmann::json(text));
  }
}

std::string as_utf8(std::string_view text) { return nlohmann::json::parse(json_string(text)); }

std::string json_string(std::string_view text) {
  std::string out;
  append_json_string(text, out);
  return out;
}

}  // namespace lockstep::detail
