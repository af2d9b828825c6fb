#include <lockstep/analysis/selection/arm.hpp>
#include <lockstep/experiments/definition/parameters.hpp>
#include <set>
#include <unordered_map>

namespace lockstep::detail {
namespace {

void describe(Arm& arm, std::string_view experiment_text, std::string_view study) {
  Json experiment = Json::parse(experiment_text);
  arm.model = experiment.value("model", "");
  arm.label = experiment.value("label", "");
  arm.study = study;
  arm.conditions = conditions_of(std::move(experiment));
}

}  // namespace

std::vector<Arm> arms_of(const schema::Archive& archive) {
  std::vector<Pool> pools = pools_of(archive);
  std::vector<Arm> arms;
  std::multimap<std::int64_t, Pool*> planned;
  for (Pool& pool : pools) {
    if (pool.plan != 0) {
      planned.emplace(pool.plan, &pool);
      continue;
    }
    const std::int64_t run = pool.first_run();
    describe(arms.emplace_back(Arm{std::move(pool)}), archive.experiment(run), archive.study(run));
  }
  for (schema::Rows plan = archive.plans(); plan.next();) {
    for (auto [entry, end] = planned.equal_range(plan.integer(0)); entry != end; ++entry)
      describe(arms.emplace_back(Arm{std::move(*entry->second)}), plan.text(2), plan.text(1));
  }

  const auto files = files_by_run(archive);
  for (Arm& arm : arms) {
    for (const PooledRun& run : arm.runs) {
      const auto read = files.find(run.id);
      if (read == files.end()) continue;
      for (const auto& [path, digest] : read->second) arm.conditions["file " + path] = digest;
    }
  }
  return arms;
}

Json conditions_of(Json experiment) {
  Json conditions = flattened(experiment.value("params", Json::object()));
  for (const char* key : {"params", "seed", "label", "watchers", "fingerprint_every"})
    experiment.erase(key);
  for (const auto& [key, value] : experiment.items())
    conditions[conditions.contains(key) ? "experiment." + key : key] = value;
  return conditions;
}

std::vector<std::string> varying_conditions(const std::vector<Arm>& arms) {
  std::set<std::string> varying;
  for (const Arm& arm : arms) {
    if (arm.label != arms[0].label)
      varying.insert(arm.conditions.contains("label") ? "experiment.label" : "label");
    for (const auto& [one, other] : {std::pair{&arm.conditions, &arms[0].conditions},
                                     {&arms[0].conditions, &arm.conditions}}) {
      for (const auto& [key, value] : one->items()) {
        if (!other->contains(key) || other->at(key) != value) varying.insert(key);
      }
    }
  }
  return {varying.begin(), varying.end()};
}

Json condition_of(const Arm& arm, const std::string& name) {
  if (arm.conditions.contains(name)) return arm.conditions[name];
  if (name == "swept") return arm.is_swept;
  return (name == "label" || name == "experiment.label") && !arm.label.empty() ? Json(arm.label)
                                                                               : Json();
}

}  // namespace lockstep::detail
