// Task agents described in data, so that a workflow needs no C++.
#include <lockstep/kernel.hpp>
#include <unordered_map>

namespace lockstep::models {
namespace {

constexpr Tick latest = 1'000'000'000'000'000;

struct CallSpec {
  std::string to, skill;
  static constexpr auto params = lockstep::params(param("to", &CallSpec::to).required(),
                                                  param("skill", &CallSpec::skill).required());
};

struct RequestSpec : CallSpec {
  Tick at = 0;
  static constexpr auto params = std::tuple_cat(
      lockstep::params(param("at", &RequestSpec::at).range(0, latest)), CallSpec::params);
};

struct SkillSpec {
  Tick duration = 1;
  std::vector<std::vector<CallSpec>> stages;
  static constexpr auto params =
      lockstep::params(param("duration", &SkillSpec::duration).range(1, latest),
                       param("stages", &SkillSpec::stages));
};

struct AgentSpec {
  std::string name;
  std::map<std::string, SkillSpec> skills;
  static constexpr auto params = lockstep::params(param("name", &AgentSpec::name).required(),
                                                  param("skills", &AgentSpec::skills));
};

struct Params {
  std::vector<AgentSpec> agents;
  std::vector<RequestSpec> requests;
  static constexpr auto params = lockstep::params(
      param<&Params::agents>(R"(Each {"name", "skills": {NAME: {"duration", "stages"}}})"),
      param<&Params::requests>(R"(From the outside world, each {"at", "to", "skill"})"));
};

struct Call {
  Address to;
  Skill<> skill;
};

using Stage = std::vector<Call>;

// A stage's subtasks go out together, and the next stage when the last answer has been taken.
struct Staged {
  std::span<const Stage> stages;

  void start(Task& task) {
    for (; task.outstanding() == 0 && !stages.empty(); stages = stages.subspan(1)) {
      for (const Call& call : stages.front()) task.ask(call.to, call.skill);
    }
  }

  void on_answer(Task& task) { start(task); }
};

struct Worker : TaskAgent {
  std::vector<std::vector<Stage>> plans;
  static constexpr auto fields = lockstep::fields();
};

void set_up(Simulation& sim, const Params& params) {
  std::unordered_map<std::string_view, Address> addresses;
  for (std::int64_t i = 0; const AgentSpec& agent : params.agents) {
    if (agent.name.empty() || !addresses.emplace(agent.name, Address{i + 1}).second) {
      throw InputError(
          fmt::format("params.agents[{}].name: '{}' is empty or already taken", i, agent.name));
    }
    ++i;
  }
  const auto skill = [&](const std::string& name, auto place) {
    if (name.empty()) throw InputError(place() + ": a skill needs a name");
    return sim.skill(name);
  };
  const auto resolve = [&](const CallSpec& call, auto place) {
    if (addresses.contains(call.to)) return Call{addresses.at(call.to), skill(call.skill, place)};
    std::vector<std::string> names;
    std::ranges::transform(params.agents, std::back_inserter(names), &AgentSpec::name);
    throw InputError(fmt::format("{}.to: {}", place(), unknown_name("agent", call.to, names)));
  };

  const Role workers = sim.role("tasks", "worker");
  sim.declare<Worker>();
  for (const AgentSpec& agent : params.agents) {
    const auto place = [&] { return fmt::format("params.agents[{}].skills", workers.size()); };
    Worker worker;
    for (const auto& entry : agent.skills) {
      std::vector<Stage>& plan = worker.plans.emplace_back();
      for (const auto& calls : entry.second.stages) {
        Stage& stage = plan.emplace_back();
        for (const CallSpec& call : calls) {
          stage.push_back(resolve(call, [&] {
            return fmt::format("{}.{}.stages[{}][{}]", place(), entry.first, plan.size() - 1,
                               stage.size());
          }));
        }
      }
      worker.learn(skill(entry.first, place), Staged{plan}, entry.second.duration);
    }
    sim.launch(agent.name, std::move(worker), workers);
  }
  for (std::size_t i = 0; i < params.requests.size(); ++i) {
    const Call call =
        resolve(params.requests[i], [&] { return fmt::format("params.requests[{}]", i); });
    sim.request(params.requests[i].at, call.to, call.skill);
  }
}

}  // namespace

Model tasks() {
  return {.name = "tasks",
          .summary = "Task agents that work and subcontract as a scenario describes",
          .set_up = set_up,
          .watchers = {"messages", "population", "tasks"},
          .fingerprint_every = 1};
}

}  // namespace lockstep::models
