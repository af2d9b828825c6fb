// The `population` watcher: when each agent was born and died, and which roles it held.
#include <lockstep/watchers/watcher_type.hpp>

namespace lockstep {
namespace {

Table& table_of_roles(Recorder& recorder, const char* name) {
  return recorder.table(name,
                        {{"agent", ValueType::address},
                         {"group_name", ValueType::text},
                         {"role", ValueType::text},
                         {"at", ValueType::integer}},
                        schema::Destination::events);
}

// When its window opens it records all that is there, and from then on each change. One serves all
// of a run's requests, with a window that spans theirs.
class Census final : public Watcher, public PopulationListener {
 public:
  explicit Census(Recorder& recorder)
      : agents_(recorder.table("agents",
                               {{"agent", ValueType::address},
                                {"type", ValueType::text},
                                {"name", ValueType::text},
                                {"at", ValueType::integer}},
                               schema::Destination::events)),
        memberships_(table_of_roles(recorder, "memberships")),
        last_roles_(table_of_roles(recorder, "last_roles")) {}

  void last_until(Tick tick) { last_tick_ = std::max(last_tick_, tick); }

  void open() {
    if (open_) return;
    open_ = true;
    for (const AgentRun run : sim().population().everyone()) {
      for (std::size_t i = 0; i < run.count; ++i)
        record(run.address(i), {}, since(run.address(i), {}));
    }
    for (const Role role : sim().organisation().named_roles()) {
      for (const Address agent : role.players()) record(agent, role, since(agent, role));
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
      record(agent, role, sim().now());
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

  void record(Address agent, Role role, Tick at) {
    const Slot slot = sim().population().find(agent);
    Chunk& chunk = sim().population().chunk(slot);
    if (role) {
      Table& table = chunk.life(slot) == Life::dead ? last_roles_ : memberships_;
      table.add(agent, role.group().name(), role.name(), at);
    } else {
      agents_.add(agent, chunk.type.name, sim().population().name(agent), at);
    }
  }

  Table& agents_;
  Table& memberships_;
  Table& last_roles_;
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

}  // namespace lockstep
