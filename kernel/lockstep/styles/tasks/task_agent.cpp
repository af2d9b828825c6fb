#include <fmt/core.h>

#include <lockstep/styles/tasks/task_scheduler.hpp>

namespace lockstep {
namespace {

constexpr auto key_of = [](const auto& entry) { return entry.first; };

}  // namespace

namespace detail {

Tick checked_duration(Tick duration) {
  if (duration >= 1) return duration;
  throw std::invalid_argument(
      fmt::format("a skill's duration must be at least 1, not {}", duration));
}

Behaviour::Behaviour(Tick duration) : duration(checked_duration(duration)) {}

}  // namespace detail

void TaskAgent::add(const detail::SkillRecord& skill,
                    std::unique_ptr<detail::Behaviour> behaviour) {
  if (behaviour_for(skill) != nullptr) {
    throw std::logic_error(fmt::format("the skill '{}' is learnt twice", skill.name));
  }
  skills_.emplace(std::ranges::lower_bound(skills_, &skill, {}, key_of), &skill,
                  std::move(behaviour));
}

void detail::enlist(TaskAgent* agent, detail::Engine& engine, detail::World::Newborn newborn) {
  engine.part<detail::TaskScheduler>().enlist(*agent, newborn);
}

void TaskAgent::require_not_captured(std::span<const std::uintptr_t> captures) const {
  if (task_scheduler_ != nullptr ||
      std::ranges::count(captures, reinterpret_cast<std::uintptr_t>(this)) == 0)
    return;
  throw std::logic_error(
      "a skill or a handler captures an agent that will move when it is launched: "
      "give it in the agent's activate hook");
}

void TaskAgent::add_handler(std::string_view type, Handler handler) {
  if (handler_for(type) != nullptr)
    throw std::logic_error(fmt::format("the agent has a handler for {} already", type));
  handlers_.emplace_back(type, std::move(handler));
}

const TaskAgent::Handler* TaskAgent::handler_for(std::string_view type) const {
  const auto found = std::ranges::find(handlers_, type, key_of);
  return found == handlers_.end() ? nullptr : &found->second;
}

detail::Behaviour* TaskAgent::behaviour_for(const detail::SkillRecord& skill) const {
  const auto found = std::ranges::lower_bound(skills_, &skill, {}, key_of);
  return found != skills_.end() && found->first == &skill ? found->second.get() : nullptr;
}

const detail::SkillRecord& TaskAgent::bidding_for(const detail::SkillRecord& skill) const {
  if (task_scheduler_ == nullptr) throw std::logic_error("call bid() in the agent's activate hook");
  return task_scheduler_->skill("bid:" + skill.name, *skill.arguments, detail::codec_of<double>);
}

TaskAgent::Awaited* TaskAgent::awaited(MessageId id) {
  const auto found = std::ranges::lower_bound(
      subtasks_, id, {}, [](const Awaited& entry) { return entry.subtask.id; });
  const bool open =
      found != subtasks_.end() && found->subtask.id == id && found->stage != Awaited::Stage::over;
  return open ? &*found : nullptr;
}

}  // namespace lockstep
