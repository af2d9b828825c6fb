#include <fmt/core.h>

#include <lockstep/experiments/definition/experiment.hpp>
#include <lockstep/experiments/definition/parameters.hpp>
#include <lockstep/experiments/definition/spelling.hpp>
#include <nlohmann/json.hpp>
#include <set>

namespace lockstep::detail {
namespace {

constexpr std::array sweep_keys{"sweep", "replicates", "latin_hypercube", "points"};

struct Window {
  Tick every = 1;
  Tick from = 0;
  std::optional<Tick> to;

  static constexpr auto params =
      lockstep::params(param("every", &Window::every, "Ticks between observations").range(1),
                       param("from", &Window::from, "The first tick to observe").range(0),
                       param("to", &Window::to, "The last tick to observe").range(0));
};

void require_distinct(const auto& entries, std::string_view what) {
  std::set<std::string> names;
  for (const auto& entry : entries) {
    if (!names.insert(entry.name).second) {
      throw std::logic_error(fmt::format("two {} are called '{}'", what, entry.name));
    }
  }
}

template <class T>
std::optional<T> optional_member(const Input& object, std::string_view key) {
  const std::optional<Input> member = object.member(key);
  if (!member) return std::nullopt;
  return read_value<std::optional<T>, std::int64_t>(*member, {.min = 0});
}

// The catalog's entry that an object names under `key`.
const auto& named_entry(const Input& object, const char* key, const auto& entries,
                        const char* what) {
  const Input name = object.required(key);
  return in_context(object.place(),
                    [&]() -> auto& { return find_named(entries, name.text(), what); });
}

WatcherPlan resolve_watcher(const Input& input, const Catalog& catalog) {
  if (input.json().is_string()) {
    const Json spelled =
        in_context(input.place(), [&] { return watcher_from_text(input.text(), catalog); });
    return resolve_watcher({spelled, input.place()}, catalog);
  }
  const WatcherType& type = named_entry(input, "type", catalog.watchers, "watcher");
  std::vector<std::string> keys{"type"};
  for (const ParamInfo& param : watcher_params(type)) keys.push_back(param.name);
  input.allow_only(keys, "key");

  Json own = input.json();
  Json common = Json::object();
  own.erase("type");
  for_each_param<Window>([&](const auto& param) {
    const std::string key(param.name);
    if (own.contains(key)) common[key] = own[key];
    own.erase(key);
  });
  const auto window = read_params<Window>({common, input.place()});
  const Schedule schedule{window.every, window.from, window.to.value_or(never)};
  if (schedule.to < schedule.from) input.refuse("'to' is before 'from'");
  return {&type, schedule, type.attach.configure({own, input.place()})};
}

std::optional<double> resolve_clock(const Input& input) {
  const std::optional<Input> clock = input.member("clock");
  const std::optional<Input> length = input.member("tick_length");
  if (clock && clock->choice({"simulation", "realtime"}) == 1)
    return length ? length->real(1e-9, 86400) : 0.01;
  if (length) length->refuse("only the realtime clock has one");
  return std::nullopt;
}

UserInput resolve_input(const Input& input, Tick earliest) {
  input.allow_only({"tick", "to", "skill", "arguments"}, "key");
  return {input.required("tick").integer(earliest, never - 1),
          {input.required("to").integer(1, never)},
          input.required("skill").text(),
          input.json().value("arguments", Json()).dump()};
}

Intervention resolve_intervention(const Input& input) {
  input.allow_only({"tick", "agent", "field", "value"}, "key");
  return {input.required("tick").integer(0, never - 1),
          {input.required("agent").integer(1, never)},
          input.required("field").text(),
          input.required("value").json().dump()};
}

void append_member(std::string_view key, const auto& value, std::string& out) {
  append_json_key(key, out);
  append_json(value, out);
}

void append_params(const auto& configured, std::string& out) {
  for (const auto& [name, json] : configured.params) {
    append_json_key(name, out);
    out += json;
  }
}

void append_item(const WatcherPlan& plan, std::string& out) {
  append_member("type", plan.type->name, out);
  append_params(plan.configured, out);
  append_member("every", Tick{plan.schedule.every}, out);
  append_member("from", Tick{plan.schedule.from}, out);
  if (plan.schedule.to != never) append_member("to", Tick{plan.schedule.to}, out);
}

void append_item(const UserInput& input, std::string& out) {
  append_member("tick", input.tick, out);
  append_member("to", input.to, out);
  append_member("skill", input.skill, out);
  append_json_key("arguments", out);
  out += input.arguments;
}

void append_item(const Intervention& intervention, std::string& out) {
  append_member("tick", intervention.tick, out);
  append_member("agent", intervention.agent, out);
  append_member("field", intervention.field, out);
  append_json_key("value", out);
  out += intervention.value;
}

void append_list(std::string_view key, const auto& items, std::string& out) {
  append_json_key(key, out);
  out += '[';
  for (const auto& item : items) {
    append_json_comma(out);
    append_item(item, out += '{');
    out += '}';
  }
  out += ']';
}

}  // namespace

Catalog with_builtin_watchers(Catalog catalog) {
  for (WatcherType& type : builtin_watchers())
    catalog.watchers.emplace_back(std::move(type)).is_builtin = true;
  require_distinct(catalog.models, "models");
  require_distinct(catalog.watchers, "watcher types");
  return catalog;
}

std::vector<ParamInfo> watcher_params(const WatcherType& type) {
  std::vector<ParamInfo> params = type.attach.params();
  std::ranges::move(describe_params<Window>(), std::back_inserter(params));
  return params;
}

std::string read_text_file(const std::filesystem::path& file) { return read_whole_file(file, 64); }

InputFiles::Source files_beside(const std::filesystem::path& experiment_file,
                                const std::filesystem::path& working_folder) {
  return [folder = working_folder / experiment_file.parent_path(),
          working_folder](const std::string& path) {
    const bool elsewhere = !exists(folder / path) && exists(working_folder / path);
    return read_whole_file((elsewhere ? working_folder : folder) / path,
                           InputFiles::most_mebibytes);
  };
}

InputFiles::Source preferring(FileCopies copies, InputFiles::Source otherwise) {
  return [kept = std::make_shared<const FileCopies>(std::move(copies)),
          otherwise = std::move(otherwise)](const std::string& path) {
    return kept->contains(path) ? kept->at(path) : otherwise(path);
  };
}

bool is_sweep(const Json& document) {
  return std::ranges::any_of(sweep_keys, [&](const char* key) { return document.contains(key); });
}

Json without_sweep(Json document) {
  for (const char* key : sweep_keys) {
    if (document.is_object()) document.erase(key);
  }
  return document;
}

const Model& model_of(const Json& document, const Catalog& catalog) {
  const Input input(document, "");
  if (is_sweep(document))
    throw InputError("it describes many runs, which is for the command `sweep`");
  input.allow_only(
      {"model", "label", "seed", "ticks", "params", "fingerprint_every", "watchers", "set",
       "inputs", "clock", "tick_length", "sweep", "replicates", "latin_hypercube", "points"},
      "key");
  return named_entry(input, "model", catalog.models, "model");
}

Experiment resolve(const Json& document, const Catalog& catalog) {
  const Input input(document, "");
  const Model& model = model_of(document, catalog);
  const Json given = document.value("params", Json::object());
  const Json params = in_context(
      "params", [&] { return given.is_object() ? nested(given, model.set_up.params()) : given; });
  const Json default_watchers = model.watchers;
  Experiment experiment{.model = &model,
                        .label = optional_member<std::string>(input, "label").value_or(""),
                        .seed = optional_member<std::int64_t>(input, "seed"),
                        .ticks = optional_member<Tick>(input, "ticks").value_or(model.ticks),
                        .fingerprint_every = optional_member<Tick>(input, "fingerprint_every"),
                        .tick_length = resolve_clock(input),
                        .set_up = model.set_up.configure({params, "params"}),
                        .watchers = {},
                        .inputs = {}};
  const Input watchers = input.member("watchers").value_or(Input(default_watchers, "watchers"));
  for (const Input& watcher : watchers.items()) {
    experiment.watchers.push_back(resolve_watcher(watcher, catalog));
  }
  if (const std::optional<Input> set = input.member("set")) {
    for (const Input& item : set->items()) {
      experiment.interventions.push_back(resolve_intervention(item));
    }
  }
  if (const std::optional<Input> inputs = input.member("inputs")) {
    for (const Input& item : inputs->items()) {
      experiment.inputs.push_back(
          resolve_input(item, experiment.inputs.empty() ? 0 : experiment.inputs.back().tick));
    }
  }
  return experiment;
}

// It is not known which of the user's watchers stored a metric, so the measure covers them all.
Measure measure_of_own_watchers(const Experiment& experiment) {
  Measure measure;
  std::string spelled = "{";
  for (const WatcherPlan& plan : experiment.watchers) {
    if (plan.type->is_builtin) continue;
    append_item(plan, spelled);
    measure = {to_hex(hash_text(spelled)), std::min<Tick>(measure.until, plan.schedule.to)};
  }
  return measure;
}

std::string arm_of(Experiment experiment, std::string_view further) {
  experiment.label.clear();
  experiment.seed.reset();
  experiment.fingerprint_every.reset();
  experiment.watchers.clear();
  return to_hex(hash_text(to_document(experiment) += further));
}

// Written as text, because the parameters already are, and they can be many megabytes.
std::string to_document(const Experiment& experiment) {
  std::string out = "{";
  append_member("model", experiment.model->name, out);
  if (!experiment.label.empty()) append_member("label", experiment.label, out);
  if (experiment.seed) append_member("seed", *experiment.seed, out);
  if (experiment.ticks != never || experiment.model->ticks != never)
    append_member("ticks", experiment.ticks, out);
  if (experiment.tick_length) {
    append_member("clock", std::string_view("realtime"), out);
    append_member("tick_length", *experiment.tick_length, out);
  }
  append_json_key("params", out);
  append_params(experiment.set_up, out += '{');
  out += '}';
  if (experiment.fingerprint_every)
    append_member("fingerprint_every", *experiment.fingerprint_every, out);
  append_list("watchers", experiment.watchers, out);
  if (!experiment.interventions.empty()) append_list("set", experiment.interventions, out);
  if (!experiment.inputs.empty()) append_list("inputs", experiment.inputs, out);
  return out += '}';
}

}  // namespace lockstep::detail
