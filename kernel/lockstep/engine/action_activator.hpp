// Calls an action, fixed at compile time, on each player of a role.
#pragma once

#include <lockstep/engine/activator.hpp>
#include <lockstep/engine/bound_methods.hpp>

namespace lockstep::detail {

template <class Action, Referenceable... Types>
class ActionActivator : public Activator {
 public:
  ActionActivator(Action action, Role role, Schedule schedule)
      : Activator(role, schedule), action_(std::move(action)) {
    require_agent_by_reference<Action, SelfFor<Action>, Types...>();
  }

  void execute(SelfFor<Action>& scheduler) override { for_each<Types...>(scheduler, action_); }

 private:
  Action action_;
};

}  // namespace lockstep::detail
