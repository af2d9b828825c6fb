#include <fmt/core.h>

#include <lockstep/tasks/workshop.hpp>

namespace lockstep {
namespace {

constexpr auto skill_of = [](const auto& entry) { return entry.first; };

}  // namespace

Tick checked_duration(Tick duration) {
  if (duration >= 1) return duration;
  throw std::invalid_argument(
      fmt::format("a skill's duration must be at least 1, not {}", duration));
}

Behaviour::Behaviour(Tick duration) : duration(checked_duration(duration)) {}

void TaskAgent::add(const SkillRecord& skill, std::unique_ptr<Behaviour> behaviour) {
  if (behaviour_for(skill) != nullptr) {
    throw std::logic_error(fmt::format("the skill '{}' is learnt twice", skill.name));
  }
  skills_.emplace(std::ranges::lower_bound(skills_, &skill, {}, skill_of), &skill,
                  std::move(behaviour));
}

Behaviour* TaskAgent::behaviour_for(const SkillRecord& skill) const {
  const auto found = std::ranges::lower_bound(skills_, &skill, {}, skill_of);
  return found != skills_.end() && found->first == &skill ? found->second.get() : nullptr;
}

const SkillRecord& TaskAgent::bidding_for(const SkillRecord& skill) const {
  if (workshop_ == nullptr) throw std::logic_error("call bid() in the agent's activate hook");
  return workshop_->skill("bid:" + skill.name, *skill.arguments, codec_of<double>);
}

TaskAgent::Waited* TaskAgent::waited(MessageId id) {
  const auto found = std::ranges::lower_bound(subtasks_, id, {},
                                              [](const Waited& entry) { return entry.subtask.id; });
  const bool open =
      found != subtasks_.end() && found->subtask.id == id && found->stage != Waited::Stage::over;
  return open ? &*found : nullptr;
}

}  // namespace lockstep
