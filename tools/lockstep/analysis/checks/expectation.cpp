#include <fmt/format.h>

#include <charconv>
#include <lockstep/analysis/checks/expectation.hpp>
#include <lockstep/experiments/running/trial.hpp>
#include <nlohmann/json.hpp>
#include <set>

namespace lockstep::detail {
namespace {

constexpr std::size_t most_stretches = 25;
constexpr std::size_t most_roles = 20;

Tick stretch_of(Tick tick, Tick length) { return tick == 0 ? 0 : ((tick - 1) / length) + 1; }

// Hashes are summed, so that stretches can be joined as the run turns out to be longer.
void lengthen(Expectation& expectation) {
  const Tick factor = std::to_string(expectation.stretch_length).starts_with('1') ? 5 : 2;
  expectation.stretch_length *= factor;
  for (const auto& [number, parts] : std::exchange(expectation.stretches, {})) {
    for (const auto& [name, hash] : parts)
      expectation.stretches[stretch_of(number, factor)][name] += hash;
  }
}

void note_tick(const Simulation& sim, Expectation& expectation) {
  auto& stretch = expectation.stretches[stretch_of(sim.now(), expectation.stretch_length)];
  for (const Digest::Part& part : sim.digest().parts)
    stretch[part.name] += Random(part.hash, sim.now()).bits();
  for (const Metric& metric : sim.world().metrics.settled()) {
    std::string& text = expectation.metrics[metric.name] = "";
    std::visit([&](auto value) { append_json(value, text); }, metric.value);
  }
}

// What `stats` would give, whatever the experiment's watchers are.
void note_statistics(const Simulation& sim, Expectation& expectation) {
  std::set<std::string> fields;
  for (const SpaceField& field : sim.world().environment.fields()) fields.insert(field.name);
  for (const AgentType* type : sim.world().population.types()) {
    for (const FieldInfo& field : type->fields) fields.emplace(field.name);
  }
  for (const AgentType* type : sim.world().population.types()) {
    for (const FieldInfo& field : type->fields) {
      if (field.read_as_reals == nullptr) fields.erase(std::string(field.name));
    }
  }
  const std::vector<Role> roles = sim.world().organisation.named_roles();
  for (const Role role : std::span(roles).first(std::min(roles.size(), most_roles))) {
    const auto note = [&, prefix = metric_prefix(sim, role)](const std::string& name, auto value) {
      append_json(value, expectation.metrics[fmt::format("{}.{}", prefix, name)] = "");
    };
    note("count", role.size());
    for (const std::string& field : fields) {
      const Summary summary = NumericProbe(role, field).summary();
      if (summary.count == 0) continue;
      note(field + ".min", summary.min);
      note(field + ".mean", summary.mean);
      note(field + ".max", summary.max);
    }
  }
}

std::uint64_t read_hash(const Input& input) {
  const std::string text = input.text();
  std::uint64_t hash = 0;
  const char* const end = text.data() + text.size();
  if (text.size() != 16 || std::from_chars(text.data(), end, hash, 16).ptr != end) {
    input.refuse("must be 16 hexadecimal digits");
  }
  return hash;
}

template <class Map>
std::vector<std::string> changed_keys(const Map& a, const Map& b) {
  Map changed;
  std::ranges::set_symmetric_difference(a, b, std::inserter(changed, changed.end()));
  std::vector<std::string> keys;
  keys.reserve(changed.size());
  for (const auto& entry : changed) keys.push_back(entry.first);
  return keys;
}

template <class Map>
typename Map::mapped_type value_or(const Map& map, const typename Map::key_type& key,
                                   const typename Map::mapped_type& otherwise = {}) {
  return map.contains(key) ? map.at(key) : otherwise;
}

}  // namespace

std::string other_ending(const std::string& expected, const std::string& error) {
  if (expected.empty()) return error;
  return fmt::format("{}, and should fail with: {}",
                     error.empty() ? "it finishes" : "it fails with: " + error, expected);
}

Expectation Expectation::observe(const Experiment& experiment, const Expectation* like) {
  Expectation seen;
  seen.inputs =
      to_hex(hash_text(fmt::format("{} {}", arm_of(experiment, ""), experiment.seed.value_or(0))));
  if (like != nullptr) seen.stretch_length = like->stretch_length;
  // A model that has stopped halting must not run for ever.
  const Tick limit = like == nullptr || like->ticks > never / 4 ? never : (2 * like->ticks) + 100;
  Trial trial(experiment);
  try {
    trial.set_up_silently();
    require_reproducible(trial.sim);
    trial.sim.start();
    note_tick(trial.sim, seen);
    for (bool stepped = true; stepped || !trial.is_done(limit);) {
      stepped = trial.step(limit);
      if (stepped) note_tick(trial.sim, seen);
      while (like == nullptr && seen.stretches.size() > most_stretches) lengthen(seen);
    }
    seen.cut_short = !trial.is_done();
    seen.fingerprint = to_hex(trial.sim.digest().hash);
    note_statistics(trial.sim, seen);
    trial.sim.finish();
  } catch (const InputError&) {
    throw;
  } catch (...) {
    seen.error = as_utf8((trial.sim.started() ? "" : "set-up: ") + current_cause());
  }
  seen.ticks = trial.sim.now();
  return seen;
}

std::string Expectation::text() const {
  std::vector<std::string> lines;
  for (const auto& [number, parts] : stretches) {
    std::vector<std::string> hashes;
    for (const auto& [name, hash] : parts)
      hashes.push_back(fmt::format(R"({}: "{}")", json_string(name), to_hex(hash)));
    lines.push_back(fmt::format(R"(    {{"from": {}, "parts": {{{}}}}})",
                                number == 0 ? 0 : ((number - 1) * stretch_length) + 1,
                                fmt::join(hashes, ", ")));
  }
  std::vector<std::string> values;
  values.reserve(metrics.size());
  // As text, which has room for infinities and for every digit.
  for (const auto& [name, value] : metrics)
    values.push_back(fmt::format(R"(    {}: "{}")", json_string(name), value));
  return fmt::format(R"({{
  "inputs": "{}",
  "ticks": {},
  "fingerprint": "{}",{}
  "metrics": {{
{}
  }},
  "stretch_length": {},
  "stretches": [
{}
  ]
}}
)",
                     inputs, ticks, fingerprint,
                     error.empty() ? "" : "\n  \"error\": " + json_string(error) + ',',
                     fmt::join(values, ",\n"), stretch_length, fmt::join(lines, ",\n"));
}

Expectation Expectation::parse(std::string_view json) {
  const Json document = parse_json(json);
  const Input input(document, "");
  Expectation read;
  read.inputs = input.required("inputs").text();
  read.ticks = input.required("ticks").integer(0, never);
  read.fingerprint = input.required("fingerprint").text();
  if (const std::optional<Input> error = input.member("error")) read.error = error->text();
  read.stretch_length = input.required("stretch_length").integer(1, never);
  for (const auto& [name, value] : input.required("metrics").members())
    read.metrics[name] = value.text();
  for (const Input& stretch : input.required("stretches").items()) {
    Stretch& parts =
        read.stretches[stretch_of(stretch.required("from").integer(0, never), read.stretch_length)];
    for (const auto& [name, hash] : stretch.required("parts").members())
      parts[name] = read_hash(hash);
  }
  return read;
}

std::string Expectation::history() const {
  Stretch whole;
  for (const Stretch& parts : stretches | std::views::values) {
    for (const auto& [name, hash] : parts) whole[name] += hash;
  }
  std::string text;
  for (const auto& [name, hash] : whole) text += name + to_hex(hash);
  return to_hex(hash_text(text));
}

std::vector<std::string> Expectation::faults_of(const Expectation& actual) const {
  if (error != actual.error) return {other_ending(error, actual.error)};
  std::vector<std::string> faults;
  auto numbers = stretches;
  numbers.insert(actual.stretches.begin(), actual.stretches.end());
  for (const auto& [number, unused] : numbers) {
    const auto parts =
        changed_keys(value_or(stretches, number), value_or(actual.stretches, number));
    if (parts.empty()) continue;
    const Tick first = number == 0 ? 0 : ((number - 1) * stretch_length) + 1;
    const Tick last =
        number == 0 ? 0
                    : first + std::min(stretch_length - 1, std::max(ticks, actual.ticks) - first);
    faults.push_back(fmt::format("first differs {}, in {}",
                                 first == last ? fmt::format("at tick {}", first)
                                               : fmt::format("in ticks {} to {}", first, last),
                                 fmt::join(parts, ", ")));
    if (error.empty() && fingerprint == actual.fingerprint)
      faults.emplace_back("the difference heals: the last tick is as expected");
    break;
  }
  if (actual.cut_short) {
    faults.push_back(
        fmt::format("it was stopped at tick {}, and should end at {}", actual.ticks, ticks));
  } else if (ticks != actual.ticks) {
    faults.push_back(fmt::format("it ran for {} ticks, not {}", actual.ticks, ticks));
  }
  if (faults.empty() && fingerprint != actual.fingerprint) {
    faults.push_back(fmt::format("its fingerprint is {}, not {}", actual.fingerprint, fingerprint));
  }
  for (const std::string& name : changed_keys(metrics, actual.metrics)) {
    faults.push_back(fmt::format("{} moved from {} to {}", name, value_or(metrics, name, "nothing"),
                                 value_or(actual.metrics, name, "nothing")));
  }
  if (!faults.empty() && inputs != actual.inputs)
    faults.emplace_back("the experiment has changed since its expectation was written");
  return faults;
}

}  // namespace lockstep::detail
