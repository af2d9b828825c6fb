// Changes that the experimenter makes to agents, for a what-if run.
#pragma once

#include <lockstep/world/world.hpp>
#include <map>
#include <string>

namespace lockstep {

struct Intervention {
  Tick tick = 0;
  Address agent;
  std::string field;  ///< A data member that its type declares, or what a space knows of it.
  std::string value;  ///< JSON.
};

namespace detail {

class Interventions final : public Part {
 public:
  explicit Interventions(World& world) : world_(world) { world.parts.add(*this); }

  /// An InputError says why it cannot be made, as far as that is known by now.
  void add(Intervention intervention);
  /// The tick of the first that has not been applied, or `never`.
  [[nodiscard]] Tick next() const { return planned_.empty() ? never : planned_.begin()->first; }
  void apply_due() {
    while (next() == world_.now()) apply_next();
  }

  void hash_events(Digest& digest) const override {
    digest.add("event:", "interventions", applied_);
  }

 private:
  void apply_next();

  World& world_;
  std::multimap<Tick, Intervention> planned_;
  Hasher applied_;
};

}  // namespace detail
}  // namespace lockstep
