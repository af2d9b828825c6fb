#include <lockstep/statistics/arms.hpp>
#include <set>
#include <unordered_map>

namespace lockstep {

std::vector<Arm> arms_of(GroupName& name, const std::function<bool(const std::string&)>& wanted) {
  constexpr std::size_t left_out = -1;
  const schema::Archive& archive = name.archive();
  std::vector<Arm> arms;
  std::unordered_map<std::string, std::size_t> numbers;
  std::unordered_map<std::int64_t, std::size_t> arm_of_run;
  for (schema::Rows rows = archive.arms(name.label()); rows.next();) {
    const std::int64_t run = rows.integer(1);
    const auto [entry, is_new] = numbers.try_emplace(std::string(rows.text(0)), left_out);
    if (is_new) {
      const Json experiment = Json::parse(archive.experiment(run));
      if (!name.admits(experiment)) continue;
      entry->second = arms.size();
      Json& conditions = arms.emplace_back(Arm{conditions_of(experiment)}).conditions;
      conditions.emplace("label", experiment.value("label", Json()));
      add_files(archive, run, conditions);
    }
    if (entry->second == left_out) continue;
    arms[entry->second].runs.push_back(run);
    arm_of_run.emplace(run, entry->second);
  }
  if (arms.empty()) name.refuse_as_empty("finished run of a sweep");

  std::map<std::string, bool, std::less<>> choices;
  for (schema::Rows rows = archive.all_final_metrics(); rows.next();) {
    auto choice = choices.find(rows.text(1));
    if (choice == choices.end())
      choice = choices.emplace(rows.text(1), wanted(std::string(rows.text(1)))).first;
    if (!choice->second) continue;
    const auto arm = arm_of_run.find(rows.integer(0));
    if (arm != arm_of_run.end())
      arms[arm->second].metrics[choice->first].push_back(number_of(rows.value(2)));
  }
  return arms;
}

std::vector<std::string> varying_conditions(const std::vector<Arm>& arms) {
  std::set<std::string> varying;
  for (const Arm& arm : arms) {
    for (const auto& [one, other] : {std::pair{&arm.conditions, &arms[0].conditions},
                                     {&arms[0].conditions, &arm.conditions}}) {
      for (const auto& [key, value] : one->items()) {
        if (!other->contains(key) || other->at(key) != value) varying.insert(key);
      }
    }
  }
  return {varying.begin(), varying.end()};
}

}  // namespace lockstep
