#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <lockstep/core/errors.hpp>
#include <lockstep/values/fields/json_text.hpp>
#include <lockstep/values/input/input.hpp>
#include <nlohmann/json.hpp>
#include <set>

namespace lockstep::detail {
namespace {

// Finds what the library's own parser would let through. It builds nothing.
class Strictness final : public Json::json_sax_t {
 public:
  explicit Strictness(std::string_view text) : text_(text) {}

  bool start_object(std::size_t /*size*/) override { return open(); }
  bool start_array(std::size_t /*size*/) override { return open(); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(std::string& key) override {
    Level& level = levels_.back();
    level.last_key = key;
    if (!level.keys.insert(key).second) throw InputError(path() + ": the key appears twice");
    return true;
  }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const Json::exception& error) override {
    const std::string_view message = error.what();  // "[json.exception.<id>] <what users need>"
    throw InputError(
        fmt::format("{}{}", message.substr(message.find(' ') + 1, 300), likely_slip(position)));
  }

  bool null() override { return item(); }
  bool boolean(bool /*value*/) override { return item(); }
  bool number_integer(std::int64_t /*value*/) override { return item(); }
  bool number_unsigned(std::uint64_t /*value*/) override { return item(); }
  bool number_float(double /*value*/, const std::string& /*text*/) override { return item(); }
  bool string(std::string& /*value*/) override { return item(); }
  bool binary(Json::binary_t& /*value*/) override { return item(); }

 private:
  struct Level {
    std::set<std::string> keys;
    std::string last_key;
    std::size_t items = 0;
  };

  // The library says what it expected, which often hides why. `end` is just after the fault.
  [[nodiscard]] const char* likely_slip(std::size_t end) const {
    if (text_.find('\0') != std::string_view::npos)
      return ". If the file is UTF-16, save it as UTF-8";
    const std::string_view read = text_.substr(0, end);
    if (read.size() < 2) return "";
    const auto follows_comma = [&](std::size_t at) { return at < read.size() && read[at] == ','; };
    if ((read.back() == '}' || read.back() == ']') &&
        follows_comma(read.find_last_not_of(" \t\r\n", read.size() - 2))) {
      return ". JSON allows no trailing comma";
    }
    const bool in_number = read.back() >= '0' && read.back() <= '9' &&
                           follows_comma(read.find_last_not_of("0123456789"));
    return in_number ? ". Write a decimal point, not a comma" : "";
  }

  bool item() {
    if (!levels_.empty()) ++levels_.back().items;
    return true;
  }

  bool open() {
    if (levels_.size() == 64) throw InputError("nested more than 64 levels deep");
    levels_.emplace_back();
    return true;
  }

  bool close() {
    levels_.pop_back();
    return item();
  }

  [[nodiscard]] std::string path() const {
    std::string path;
    for (const Level& level : levels_) {
      path += level.keys.empty() ? fmt::format("[{}]", level.items)
                                 : (path.empty() ? "" : ".") + level.last_key;
    }
    return path;
  }

  std::string_view text_;
  std::vector<Level> levels_;
};

template <class N>
std::string range_text(N min, N max) {
  if (max == std::numeric_limits<N>::max()) return fmt::format("at least {}", min);
  if (min == std::numeric_limits<N>::lowest()) return fmt::format("at most {}", max);
  return fmt::format("from {} to {}", min, max);
}

}  // namespace

Json parse_json(std::string_view text) {
  Strictness strictness(text);
  Json::sax_parse(text, &strictness, Json::input_format_t::json, true, true);
  return Json::parse(text, nullptr, true, true);
}

double as_typed(float value) {
  const std::string digits = fmt::format("{}", value);
  double typed = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), typed);
  const bool reads_back =
      std::abs(typed) <= std::numeric_limits<float>::max() && static_cast<float>(typed) == value;
  return reads_back ? typed : value;
}

void Input::refuse(std::string_view why) const {
  throw InputError(place_.empty() ? std::string(why) : fmt::format("{}: {}", place_, why));
}

void Input::expect(bool holds, std::string_view wanted) const {
  if (holds) return;
  refuse(fmt::format("must be {}, not {:.60}", wanted, json_line(*value_)));
}

bool Input::is_null() const { return value_->is_null(); }

bool Input::boolean() const {
  expect(value_->is_boolean(), "true or false");
  return value_->get<bool>();
}

std::int64_t Input::integer(std::int64_t min, std::int64_t max) const {
  expect(value_->is_number(), "a whole number");
  const auto real = value_->get<double>();
  expect(real == std::floor(real), "a whole number");
  const bool fits = value_->is_number_float()
                        ? std::abs(real) < 0x1p63
                        : !value_->is_number_unsigned() || value_->get<std::int64_t>() >= 0;
  if (!fits) expect(false, fmt::format("from {} to {}", min, max));
  const auto value = value_->get<std::int64_t>();
  if (value < min || value > max) expect(false, range_text(min, max));
  // The parser has already rounded a larger one.
  expect(!value_->is_number_float() || std::abs(real) < 0x1p53, "written in plain digits");
  return value;
}

double Input::real(double min, double max) const {
  expect(value_->is_number(), "a number");
  const auto value = value_->get<double>();
  if (value < min || value > max) expect(false, range_text(min, max));
  return value;
}

std::string Input::text() const {
  expect(value_->is_string(), "text");
  return value_->get<std::string>();
}

std::size_t Input::choice(const std::vector<std::string>& names) const {
  const auto chosen = std::ranges::find(names, text());
  if (chosen == names.end()) refuse(unknown_name("choice", text(), names));
  return chosen - names.begin();
}

std::vector<Input> Input::items() const {
  expect(value_->is_array(), "a list");
  std::vector<Input> items;
  for (const Json& item : *value_)
    items.emplace_back(item, fmt::format("{}[{}]", place_, items.size()));
  return items;
}

Input Input::child(const Json& value, std::string_view key) const {
  return {value, place_.empty() ? std::string(key) : fmt::format("{}.{}", place_, key)};
}

std::vector<std::pair<std::string, Input>> Input::members() const {
  expect(value_->is_object(), "an object");
  std::vector<std::pair<std::string, Input>> members;
  for (const auto& [key, value] : value_->items()) members.emplace_back(key, child(value, key));
  return members;
}

std::optional<Input> Input::member(std::string_view key) const {
  expect(value_->is_object(), "an object");
  const auto found = value_->find(key);
  if (found == value_->end()) return std::nullopt;
  return child(*found, key);
}

Input Input::required(std::string_view key) const {
  const std::optional<Input> found = member(key);
  if (!found) refuse(fmt::format("'{}' is missing", key));
  return *found;
}

void Input::allow_only(const std::vector<std::string>& keys, std::string_view what) const {
  expect(value_->is_object(), "an object");
  for (const auto& [key, value] : value_->items()) {
    if (std::ranges::find(keys, key) == keys.end()) refuse(unknown_name(what, key, keys));
  }
}

}  // namespace lockstep::detail
