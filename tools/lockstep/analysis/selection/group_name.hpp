// A name for some of a file's arms, such as "baseline", "ants=10" or "baseline,build=previous".
#pragma once

#include <lockstep/analysis/selection/arm.hpp>

namespace lockstep::detail {

class GroupName {
 public:
  /// `arms` are all that the file has. An InputError names a label or key that none of them has.
  GroupName(const std::string& name, const std::vector<Arm>& arms);

  /// The arms that fit the name, whatever their builds.
  [[nodiscard]] std::vector<Arm> choose(std::vector<Arm> arms) const;

  /// "latest", "previous" or the start of an id. Empty if it does not say.
  [[nodiscard]] const std::string& build() const { return build_; }

 private:
  [[nodiscard]] bool admits(const Arm& arm, bool as_floats) const;

  std::vector<std::string> labels_;
  std::vector<std::pair<std::string, std::string>> settings_;
  std::string build_;
};

/// "name=value", spelled so that it chooses the arms that have this value of a condition.
std::string setting_for(const std::string& condition, const Json& value);

}  // namespace lockstep::detail
