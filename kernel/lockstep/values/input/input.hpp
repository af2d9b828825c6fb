// Reads what users write. All conversion and checking of values happens here, for files and for
// options alike, and every refusal is an InputError that names the place.
#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace lockstep::detail {

using Json = nlohmann::json;

/// Allows comments and a byte-order mark. Refuses duplicate keys, and nesting deeper than 64
/// levels.
Json parse_json(std::string_view text);

/// The shortest decimal that gives this float: 0.1, and not 0.10000000149011612.
double as_typed(float value);

/// A JSON value and its place in the user's input. The value must outlive it.
class Input {
 public:
  Input(const Json& value, std::string place) : value_(&value), place_(std::move(place)) {}

  [[nodiscard]] bool is_null() const;
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] std::int64_t integer(std::int64_t min, std::int64_t max) const;
  [[nodiscard]] double real(double min, double max) const;
  [[nodiscard]] std::string text() const;

  /// The index of the name that the value spells.
  [[nodiscard]] std::size_t choice(const std::vector<std::string>& names) const;

  [[nodiscard]] std::vector<Input> items() const;
  [[nodiscard]] std::vector<std::pair<std::string, Input>> members() const;
  [[nodiscard]] std::optional<Input> member(std::string_view key) const;
  [[nodiscard]] Input required(std::string_view key) const;

  /// Refuses any other key of this object, calling it an unknown `what`.
  void allow_only(const std::vector<std::string>& keys, std::string_view what) const;

  [[noreturn]] void refuse(std::string_view why) const;

  [[nodiscard]] const Json& json() const { return *value_; }
  [[nodiscard]] const std::string& place() const { return place_; }

 private:
  void expect(bool holds, std::string_view wanted) const;
  [[nodiscard]] Input child(const Json& value, std::string_view key) const;

  const Json* value_;
  std::string place_;
};

}  // namespace lockstep::detail
