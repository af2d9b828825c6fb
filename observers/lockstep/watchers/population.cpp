// The `population` watcher: when each agent was born and died, and which roles it held.
#include <lockstep/watchers/watcher_type.hpp>

namespace lockstep::detail {
namespace {

using schema::LifeEvent;

// When its window opens it records all that is there, and from then on each change. One serves all
// of a run's requests, with a window that spans theirs.
class Census final : public Watcher, public PopulationListener {
 public:
  explicit Census(Recorder& recorder)
      : lives_(recorder.table("lives",
                              {{"agent", ValueType::address},
                               {"event", ValueType::integer},
                               {"tick", ValueType::integer},
                               {"type or group", ValueType::text},
                               {"name or role", ValueType::text}},
                              schema::Destination::events)) {}

  void last_until(Tick tick) { last_tick_ = std::max(last_tick_, tick); }

  void open() {
    if (open_) return;
    open_ = true;
    for (const AgentRun run : sim().world().population.everyone()) {
      for (std::size_t i = 0; i < run.count; ++i)
        record_start(run.address(i), {}, since(run.address(i), {}));
    }
    for (const Role role : sim().world().organisation.named_roles()) {
      for (const Address agent : role.players()) record_start(agent, role, since(agent, role));
    }
    earlier_.clear();
  }

  void on_birth(Address agent) override { change(agent, {}, true); }
  void on_death(Address agent) override { change(agent, {}, false); }
  void on_role_taken(Address agent, Role role) override { change(agent, role, true); }
  void on_role_left(Address agent, Role role) override { change(agent, role, false); }

 private:
  // An agent's life, or with a role its time in that role.
  using Spell = std::pair<Address, const std::string*>;

  static Spell spell(Address agent, Role role) { return {agent, role ? &role.name() : nullptr}; }

  void change(Address agent, Role role, bool begins) {
    if (sim().now() > last_tick_) return;
    if (open_) {
      begins ? record_start(agent, role, sim().now()) : record_end(agent, role);
    } else if (begins) {
      earlier_[spell(agent, role)] = sim().now();
    } else {
      earlier_.erase(spell(agent, role));
    }
  }

  [[nodiscard]] Tick since(Address agent, Role role) const {
    const auto found = earlier_.find(spell(agent, role));
    return found == earlier_.end() ? 0 : found->second;
  }

  void record_start(Address agent, Role role, Tick at) {
    if (role) return lives_.add(agent, LifeEvent::role_taken, at, role.group().name(), role.name());
    const Population& population = sim().world().population;
    const std::string_view name = population.name(agent);
    lives_.add(agent, LifeEvent::birth, at, population.chunk(population.find(agent)).type.name,
               name.empty() ? std::nullopt : std::optional(name));
  }

  void record_end(Address agent, Role role) {
    if (!role)
      return lives_.add(agent, LifeEvent::death, sim().now(), std::string_view(),
                        std::string_view());
    const Slot slot = sim().world().population.find(agent);
    if (sim().world().population.chunk(slot).life(slot) == Life::dead)
      return;  // Its death comes next.
    lives_.add(agent, LifeEvent::role_left, sim().now(), role.group().name(), role.name());
  }

  Table& lives_;
  Tick last_tick_ = 0;
  bool open_ = false;
  std::map<Spell, Tick> earlier_;  // What began between the set-up and the window.
};

// Opens the shared census when the window of one request begins.
struct Opener : Watcher {
  explicit Opener(Census& census) : census(census) {}
  void observe() { census.open(); }

  Census& census;
};

void attach(Watching& watching) {
  Census*& census = watching.shared<Census*>();
  if (census == nullptr) census = &watching.listen(Census(watching.recorder));
  census->last_until(watching.schedule.to);
  watching.schedule.to = watching.schedule.from;
  watching.watch(Opener(*census));
}

}  // namespace

WatcherType population_watcher() {
  return {"population", "Births, deaths and roles, in agents and memberships", attach};
}

}  // namespace lockstep::detail
