#include <fmt/core.h>

#include <lockstep/experiments/definition/parameters.hpp>
#include <lockstep/experiments/plans/plan.hpp>
#include <lockstep/experiments/plans/points.hpp>
#include <lockstep/experiments/plans/ranges.hpp>
#include <set>

namespace lockstep::detail {
namespace {

// As far from the streams of agents and watchers as can be.
constexpr std::int64_t seed_stream = std::numeric_limits<std::int64_t>::min() + 1;

}  // namespace

Plan::Plan(const Json& document, const Catalog& catalog)
    : catalog_(catalog),
      base_(without_sweep(document)),
      params_(model_of(base_, catalog).set_up.params()) {
  const Input input(document, "");
  if (document.value("seed", Json()).is_null())
    throw InputError("a sweep needs a seed, in the file or as --seed");
  seed_ = input.required("seed").integer(0, never);
  if (const auto count = input.member("replicates"))
    replicates_ = count->integer(1, most_sweep_runs);
  if (const auto points = input.member("points"))
    add_points(*points, document.value("sweep", Json()));
  add_swept(input);
}

void Plan::add_points(const Input& points, const Json& swept) {
  Axis axis;
  for (const Input& item : points.items()) {
    Point& point = axis.emplace_back();
    for (const auto& [name, value] : item.members()) {
      if (swept.contains(name)) value.refuse(R"(it is in "sweep" too)");
      if (is_point_label(name, params_)) {
        point.label = value.text();
      } else {
        point.values[name] = value.json();
      }
    }
  }
  repeated_points = add_axis(std::move(axis), points);
}

void Plan::add_swept(const Input& input) {
  const std::optional<Input> samples = input.member("latin_hypercube");
  Axis cube(samples ? samples->integer(1, most_sweep_runs) : 0);
  const Json nothing = Json::object();
  for (const auto& [name, spec] :
       input.member("sweep").value_or(Input(nothing, "sweep")).members()) {
    const std::string type =
        in_context("sweep", [&, &name = name] { return find_param(params_, name).type; });
    const bool whole = type == "integer";
    const bool is_range = !spec.json().is_array();
    if (is_range && (!spec.json().is_object() || (!whole && type != "real")))
      spec.refuse(R"(must be a list of values or, for a number, {"from", "to", "step"})");
    if (is_range) spec.allow_only({"from", "to", "step", "count", "log"}, "key");
    if (is_range && samples && !spec.member("step") && !spec.member("count")) {
      const Random random(seed_,
                          static_cast<std::int64_t>(hash_text(name) | (std::uint64_t{1} << 63)));
      for (std::size_t i = 0; Json & value : strata_of_range(spec, whole, cube.size(), random))
        cube[i++].values[name] = std::move(value);
      continue;
    }
    Axis axis;
    for (Json& value :
         is_range ? values_in_range(spec, whole) : spec.json().get<std::vector<Json>>())
      axis.emplace_back().values[name] = std::move(value);
    if (add_axis(std::move(axis), spec) > 0) spec.refuse("a value is there twice");
  }
  if (!samples) return;
  if (cube.front().values.empty())
    samples->refuse(R"(it needs a range in "sweep" that has no step or count)");
  add_axis(std::move(cube), *samples);  // Whole numbers can coincide.
}

std::size_t Plan::add_axis(Axis axis, const Input& place) {
  std::set<Point> seen;
  const std::size_t repeats =
      std::erase_if(axis, [&](const Point& point) { return !seen.insert(point).second; });
  if (axis.empty()) place.refuse("it has no values");
  if (axis.size() > most_sweep_runs / (arms_ * replicates_))
    place.refuse(fmt::format("a sweep can have at most {} runs", most_sweep_runs));
  arms_ *= axis.size();
  axes_.push_back(std::move(axis));
  return repeats;
}

Plan::Point Plan::point_of(std::size_t arm) const {
  Point whole;
  for (const Axis& axis : axes_ | std::views::reverse) {
    const Point& part = axis[arm % axis.size()];
    whole.values.update(part.values);
    whole.label += part.label;
    arm /= axis.size();
  }
  return whole;
}

std::string Plan::study_of(std::size_t arm) const {
  const Json label = base_.value("label", Json());
  return label.is_string() && !label_of(arm).empty() ? label.get<std::string>() : "";
}

std::int64_t Plan::seed_of(std::size_t replicate) const {
  if (replicate == 0) return seed_;
  // Below 2^53, so that it survives tools that hold all numbers as doubles.
  return static_cast<std::int64_t>(
      Random(Random(seed_, seed_stream).bits(), static_cast<std::int64_t>(replicate)).bits() >> 11);
}

std::vector<std::int64_t> Plan::seeds() const {
  std::vector<std::int64_t> all(replicates());
  for (std::size_t replicate = 0; std::int64_t& seed : all) seed = seed_of(replicate++);
  return all;
}

Experiment Plan::experiment(std::size_t arm) const {
  const Point point = point_of(arm);
  Json document = base_;
  if (!point.label.empty()) document["label"] = point.label;
  if (Json& values = document["params"]; values.is_null() || values.is_object()) {
    values = nested(values, params_);
    for (const auto& [name, value] : point.values.items()) set_param(values, params_, name, value);
  }
  Experiment experiment = resolve(document, catalog_);
  experiment.files = files;
  return experiment;
}

Experiment Plan::experiment(std::size_t arm, std::size_t replicate) const {
  Experiment seeded = experiment(arm);
  seeded.seed = seed_of(replicate);
  return seeded;
}

std::vector<std::string> Plan::arguments_for(std::size_t arm, std::size_t replicate) const {
  std::vector<std::string> words{"--one", "--seed", std::to_string(seed_of(replicate))};
  const Json values = values_of(arm);
  for (const auto& [name, value] : values.items())
    words.insert(
        words.end(),
        {"-p", name + '=' + (value.is_string() ? value.get<std::string>() : value.dump())});
  return words;
}

}  // namespace lockstep::detail
