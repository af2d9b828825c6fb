#include <fmt/core.h>

#include <charconv>
#include <lockstep/experiments/plans/ranges.hpp>
#include <lockstep/values/numbers/maths.hpp>
#include <nlohmann/json.hpp>

namespace lockstep::detail {
namespace {

constexpr double largest = std::numeric_limits<double>::max();

// Drops what lies below 14 digits of `size`, so that three steps of 0.1 make 0.3.
double tidied(double value, double size) {
  if (size == 0) return value;
  const int places = 13 - static_cast<int>(std::floor(std::log10(size)));
  if (places < 0) return value;
  const std::string text = fmt::format("{:.{}f}", value, places);
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value + 0.0;
}

struct Ends {
  Ends(const Input& range, bool whole)
      : from(read(range.required("from"), whole)),
        to(read(range.required("to"), whole)),
        by_ratio(range.member("log") && range.required("log").boolean()) {
    if (by_ratio && std::min(from, to) <= 0) range.refuse("by ratio, both ends must be above 0");
  }

  static double read(const Input& end, bool whole) {
    return whole ? static_cast<double>(end.integer(-(1LL << 53), 1LL << 53))
                 : end.real(-largest / 2, largest / 2);
  }

  [[nodiscard]] double at(double share) const {
    const double value =
        by_ratio ? from * maths::pow(to / from, share) : from + (share * (to - from));
    return clamped(value);
  }

  [[nodiscard]] double clamped(double value) const {
    return std::clamp(value, std::min(from, to), std::max(from, to));
  }

  [[nodiscard]] double size() const { return std::max(std::abs(from), std::abs(to)); }

  double from;
  double to;
  bool by_ratio;
};

[[noreturn]] void refuse_size(const Input& range) {
  range.refuse(fmt::format("it has over {} values", most_sweep_runs));
}

std::vector<Json> values_by_count(const Input& range, bool whole) {
  const Ends ends(range, whole);
  const std::int64_t count =
      range.required("count").integer(ends.from == ends.to ? 1 : 2, most_sweep_runs);
  std::vector<Json> values;
  for (std::int64_t index = 0; index < count; ++index) {
    double value = index == 0 ? ends.from : ends.to;
    if (index > 0 && index < count - 1) {
      value = ends.at(static_cast<double>(index) / static_cast<double>(count - 1));
      value = ends.clamped(tidied(value, ends.by_ratio ? value : ends.size()));
    }
    values.push_back(whole ? Json(std::llround(value)) : Json(value));
    if (whole && index > 0 && values[index] == values[index - 1])
      range.refuse(
          fmt::format("two of its values round to {}; lower the count", values[index].dump()));
  }
  return values;
}

// A step goes towards `to`. Going down, it may have its sign or not.
std::vector<Json> whole_steps(const Input& range) {
  const std::int64_t from = range.required("from").integer(-never, never);
  const std::int64_t to = range.required("to").integer(-never, never);
  const std::optional<Input> given = range.member("step");
  const auto step = static_cast<std::uint64_t>(
      given ? std::abs(given->integer(to < from ? -never : 1, never)) : 1);
  if (step == 0) given->refuse("must not be 0");
  const auto span = static_cast<std::uint64_t>(std::max(from, to)) - std::min(from, to);
  if (span / step >= most_sweep_runs) refuse_size(range);
  std::vector<Json> values;
  for (std::uint64_t i = 0; i <= span / step; ++i)
    values.emplace_back(
        static_cast<std::int64_t>(to < from ? from - (i * step) : from + (i * step)));
  return values;
}

std::vector<Json> real_steps(const Input& range) {
  const Ends ends(range, false);
  const double least = ends.to < ends.from ? -largest : std::numeric_limits<double>::min();
  const double step =
      std::copysign(range.required("step").real(least, largest), ends.to - ends.from);
  const double steps = ((ends.to - ends.from) / step) + 1e-9;
  if (!(steps < most_sweep_runs)) refuse_size(range);
  std::vector<Json> values{ends.from};
  for (int i = 1; i <= steps; ++i)
    values.emplace_back(ends.clamped(tidied(ends.from + (i * step), ends.size())));
  return values;
}

}  // namespace

std::vector<Json> values_in_range(const Input& range, bool whole) {
  const bool has_count = range.member("count").has_value();
  if (has_count && range.member("step")) range.refuse("give a step or a count, not both");
  if (has_count) return values_by_count(range, whole);
  if (range.member("log") && range.required("log").boolean())
    range.refuse("a range by ratio needs a count");
  if (!whole && !range.member("step")) range.refuse("it needs a step or a count");
  return whole ? whole_steps(range) : real_steps(range);
}

std::vector<Json> strata_of_range(const Input& range, bool whole, std::size_t count,
                                  Random random) {
  Ends ends(range, whole);
  if (ends.to < ends.from) std::swap(ends.from, ends.to);
  const double last = ends.to;
  ends.to += whole ? 1 : 0;  // Each whole number stands for the stretch up to the next.
  std::vector<Json> values;
  for (std::size_t stratum = 0; stratum < count; ++stratum) {
    const double share =
        (static_cast<double>(stratum) + random.uniform()) / static_cast<double>(count);
    const double value = std::min(ends.at(share), last);
    values.push_back(whole ? Json(static_cast<std::int64_t>(std::floor(value))) : Json(value));
  }
  random.shuffle(values);
  return values;
}

}  // namespace lockstep::detail
