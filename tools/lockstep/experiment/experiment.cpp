#include <fmt/core.h>

#include <fstream>
#include <lockstep/experiment/experiment.hpp>
#include <lockstep/experiment/spelling.hpp>
#include <nlohmann/json.hpp>

namespace lockstep {
namespace {

struct Window {
  Tick every = 1;
  Tick from = 0;
  std::optional<Tick> to;

  static constexpr auto params =
      lockstep::params(param("every", &Window::every, "Ticks between observations").range(1),
                       param("from", &Window::from, "The first tick to observe").range(0),
                       param("to", &Window::to, "The last tick to observe").range(0));
};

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

UserInput resolve_input(const Input& input, Tick earliest) {
  input.allow_only({"tick", "to", "skill", "arguments"}, "key");
  return {input.required("tick").integer(earliest, never - 1),
          {input.required("to").integer(1, never)},
          input.required("skill").text(),
          input.json().value("arguments", Json()).dump()};
}

Json to_document(const WatcherPlan& plan) {
  Json watcher{{"type", plan.type->name}};
  const Json params = Json::parse(plan.configured.params);
  watcher.update(params);
  watcher["every"] = plan.schedule.every;
  watcher["from"] = plan.schedule.from;
  if (plan.schedule.to != never) watcher["to"] = plan.schedule.to;
  return watcher;
}

}  // namespace

std::vector<ParamInfo> watcher_params(const WatcherType& type) {
  std::vector<ParamInfo> params = type.attach.params();
  std::ranges::move(describe_params<Window>(), std::back_inserter(params));
  return params;
}

Json read_json_file(const std::filesystem::path& file) {
  constexpr std::size_t size_limit = std::size_t{64} << 20;
  return in_context(file.string(), [&] {
    std::ifstream in(file, std::ios::binary);
    std::string text;
    std::array<char, 65536> block{};
    while (in.read(block.data(), block.size()).gcount() > 0) {
      text.append(block.data(), in.gcount());
      if (text.size() > size_limit) throw InputError("the file is larger than 64 MiB");
    }
    if (!in.eof()) throw InputError(std::generic_category().message(errno));
    return parse_json(text);
  });
}

const Model& model_of(const Json& document, const Catalog& catalog) {
  const Input input(document, "");
  input.allow_only(
      {"model", "label", "seed", "ticks", "params", "fingerprint_every", "watchers", "inputs"},
      "key");
  return named_entry(input, "model", catalog.models, "model");
}

Experiment resolve(const Json& document, const Catalog& catalog) {
  const Input input(document, "");
  const Model& model = model_of(document, catalog);
  const Json no_params = Json::object();
  const Json default_watchers = model.watchers;
  Experiment experiment{
      .model = &model,
      .label = optional_member<std::string>(input, "label").value_or(""),
      .seed = optional_member<std::int64_t>(input, "seed"),
      .ticks = optional_member<Tick>(input, "ticks").value_or(model.ticks),
      .fingerprint_every = optional_member<Tick>(input, "fingerprint_every"),
      .set_up = model.set_up.configure(input.member("params").value_or(Input(no_params, "params"))),
      .watchers = {},
      .inputs = {}};
  if (!experiment.fingerprint_every) experiment.fingerprint_every = model.fingerprint_every;
  const Input watchers = input.member("watchers").value_or(Input(default_watchers, "watchers"));
  for (const Input& watcher : watchers.items()) {
    experiment.watchers.push_back(resolve_watcher(watcher, catalog));
  }
  if (const std::optional<Input> inputs = input.member("inputs")) {
    for (const Input& item : inputs->items()) {
      experiment.inputs.push_back(
          resolve_input(item, experiment.inputs.empty() ? 0 : experiment.inputs.back().tick));
    }
  }
  return experiment;
}

Json to_document(const Experiment& experiment) {
  Json document{{"model", experiment.model->name}};
  if (!experiment.label.empty()) document["label"] = experiment.label;
  if (experiment.seed) document["seed"] = *experiment.seed;
  if (experiment.ticks != never || experiment.model->ticks != never)
    document["ticks"] = experiment.ticks;
  document["params"] = Json::parse(experiment.set_up.params);
  if (experiment.fingerprint_every) document["fingerprint_every"] = *experiment.fingerprint_every;
  Json& watchers = document["watchers"] = Json::array();
  for (const WatcherPlan& plan : experiment.watchers) watchers.push_back(to_document(plan));
  for (const UserInput& input : experiment.inputs) {
    document["inputs"].push_back({{"tick", input.tick},
                                  {"to", input.to.id},
                                  {"skill", input.skill},
                                  {"arguments", Json::parse(input.arguments)}});
  }
  return document;
}

}  // namespace lockstep
