#include <fmt/core.h>

#include <charconv>
#include <lockstep/sweeps/plan.hpp>
#include <numeric>
#include <set>

namespace lockstep {
namespace {

constexpr double largest = std::numeric_limits<double>::max();
constexpr auto most_runs = static_cast<std::int64_t>(Plan::most_runs);

// As far from the streams of agents and watchers as can be.
constexpr std::int64_t seed_stream = std::numeric_limits<std::int64_t>::min() + 1;

// Drops what lies below 14 digits of the range's size, so that three steps of 0.1 make 0.3.
double tidied(double value, double size) {
  const int places = 13 - static_cast<int>(std::floor(std::log10(size)));
  if (size == 0 || places < 0) return value;
  const std::string text = fmt::format("{:.{}f}", value, places);
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value + 0.0;
}

std::vector<Json> steps_of(const Input& range, bool whole) {
  std::vector<Json> values;
  const auto refuse_size = [&] { range.refuse(fmt::format("it has over {} values", most_runs)); };
  if (whole) {
    const std::int64_t from = range.required("from").integer(-never, never);
    const auto span = static_cast<std::uint64_t>(range.required("to").integer(from, never)) - from;
    const auto step = static_cast<std::uint64_t>(
        range.member("step") ? range.required("step").integer(1, never) : 1);
    if (span / step >= most_runs) refuse_size();
    for (std::uint64_t i = 0; i <= span / step; ++i)
      values.emplace_back(static_cast<std::int64_t>(from + (i * step)));
    return values;
  }
  const double from = range.required("from").real(-largest, largest);
  const double to = range.required("to").real(from, largest);
  const double step = range.required("step").real(std::numeric_limits<double>::min(), largest);
  const double steps = ((to - from) / step) + 1e-9;
  if (!(steps < most_runs)) refuse_size();
  for (int i = 0; i <= steps; ++i) {
    values.emplace_back(
        i == 0 ? from
               : std::min(to, tidied(from + (i * step), std::max(std::abs(from), std::abs(to)))));
  }
  return values;
}

// One value from each of `count` equal strata of the range, in a random order.
std::vector<Json> strata_of(const Input& range, bool whole, std::size_t count, Random random) {
  const double from =
      whole ? static_cast<double>(range.required("from").integer(-(1LL << 53), 1LL << 53))
            : range.required("from").real(-largest / 2, largest / 2);
  const double to = range.required("to").real(from, whole ? 0x1p53 : largest / 2);
  std::vector<Json> values;
  for (std::size_t stratum = 0; stratum < count; ++stratum) {
    const double share =
        (static_cast<double>(stratum) + random.uniform()) / static_cast<double>(count);
    const double value = std::min(from + (share * (to - from + (whole ? 1 : 0))), to);
    values.push_back(whole ? Json(static_cast<std::int64_t>(std::floor(value))) : Json(value));
  }
  random.shuffle(values);
  return values;
}

}  // namespace

Plan::Plan(const Json& document, const Catalog& catalog)
    : catalog_(catalog), base_(without_sweep(document)) {
  const Input input(document, "");
  const std::vector<ParamInfo> params = model_of(base_, catalog).set_up.params();
  if (document.value("seed", Json()).is_null())
    throw InputError("a sweep needs a seed, in the file or as --seed");
  seed_ = input.required("seed").integer(0, never);
  if (const auto count = input.member("replicates")) replicates_ = count->integer(1, most_runs);
  const std::optional<Input> samples = input.member("latin_hypercube");
  Axis cube(samples ? samples->integer(1, most_runs) : 0);

  const Json nothing = Json::object();
  for (const auto& [name, spec] :
       input.member("sweep").value_or(Input(nothing, "sweep")).members()) {
    const ParamInfo& param = in_context(
        "sweep", [&, &name = name]() -> auto& { return find_named(params, name, "parameter"); });
    const bool whole = param.type == "integer";
    if (!spec.json().is_array()) {
      if (!spec.json().is_object() || (!whole && param.type != "real"))
        spec.refuse(R"(must be a list of values or, for a number, {"from", "to", "step"})");
      spec.allow_only({"from", "to", "step"}, "key");
    }
    if (spec.json().is_object() && samples && !spec.member("step")) {
      const Random random(seed_,
                          static_cast<std::int64_t>(hash_text(name) | (std::uint64_t{1} << 63)));
      for (std::size_t i = 0; Json & value : strata_of(spec, whole, cube.size(), random))
        cube[i++][name] = std::move(value);
      continue;
    }
    Axis axis = spec.json().is_array() ? spec.json().get<Axis>() : steps_of(spec, whole);
    if (std::set(axis.begin(), axis.end()).size() < axis.size())
      spec.refuse("a value is there twice");
    for (Json& value : axis) value = Json::object({{name, std::move(value)}});
    add_axis(std::move(axis), spec);
  }
  if (!samples) return;
  if (cube.front().is_null()) samples->refuse(R"(it needs a range in "sweep" that has no step)");
  // Whole numbers can coincide.
  std::erase_if(cube, [seen = std::set<Json>()](const Json& point) mutable {
    return !seen.insert(point).second;
  });
  add_axis(std::move(cube), *samples);
}

void Plan::add_axis(Axis axis, const Input& place) {
  if (axis.empty()) place.refuse("it has no values");
  if (axis.size() > most_runs / (arms_ * replicates_))
    place.refuse(fmt::format("a sweep can have at most {} runs", most_runs));
  arms_ *= axis.size();
  axes_.push_back(std::move(axis));
}

Json Plan::values_of(std::size_t arm) const {
  Json values = Json::object();
  for (const Axis& axis : axes_ | std::views::reverse) {
    values.update(axis[arm % axis.size()]);
    arm /= axis.size();
  }
  return values;
}

std::int64_t Plan::seed_of(std::size_t replicate) const {
  if (replicate == 0) return seed_;
  // Below 2^53, so that it survives tools that hold all numbers as doubles.
  return static_cast<std::int64_t>(
      Random(Random(seed_, seed_stream).bits(), static_cast<std::int64_t>(replicate)).bits() >> 11);
}

Experiment Plan::experiment(std::size_t arm) const {
  Json document = base_;
  if (!document.contains("params")) document["params"] = Json::object();
  if (document["params"].is_object()) document["params"].update(values_of(arm));
  Experiment experiment = resolve(document, catalog_);
  experiment.files = files;
  return experiment;
}

}  // namespace lockstep
