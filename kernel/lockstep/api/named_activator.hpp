// Calls the method that each player's type has declared under a name.
#pragma once

#include <lockstep/engine/activator.hpp>

namespace lockstep {

class NamedActivator : public Activator {
 public:
  NamedActivator(std::string method, Role role, Schedule schedule = {})
      : Activator(role, schedule), method_(std::move(method)) {}

  void execute(Self& scheduler) override;

 private:
  [[nodiscard]] const detail::MethodInfo* method_of(const detail::AgentType& type) const;
  void require_declared();

  std::string method_;
  bool is_declared_ = false;
};

}  // namespace lockstep
