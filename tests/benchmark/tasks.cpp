// Task agents. A team is a planner and two saws, and a job is four tasks: the planner's build, two
// cuts side by side, and a gluing.
#include <fmt/core.h>

#include <lockstep/kernel.hpp>
#include <models.hpp>

#include "commands.hpp"
#include "workload.hpp"

namespace {

using enum Workload::Goal;
using lockstep::detail::Json;

struct Shape {
  int teams = 1;
  int jobs = 1;  // For each team, all requested in cycle 0.
  int idlers = 0;
  lockstep::Tick cut = 3;

  [[nodiscard]] double million_tasks() const { return 4e-6 * teams * jobs; }
};

Json scenario(Shape shape) {
  Json agents = Json::array();
  Json requests = Json::array();
  const auto call = [](const std::string& to, const char* skill) {
    return Json{{"to", to}, {"skill", skill}};
  };
  const Json sawing{{"cut", {{"duration", shape.cut}}}, {"glue", {{"duration", 2}}}};
  for (int team = 0; team < shape.teams; ++team) {
    const auto name = [team](char member) { return fmt::format("{}{}", member, team); };
    const Json stages = Json::array({Json::array({call(name('a'), "cut"), call(name('b'), "cut")}),
                                     Json::array({call(name('a'), "glue")})});
    agents.push_back({{"name", name('p')}, {"skills", {{"build", {{"stages", stages}}}}}});
    for (const char saw : {'a', 'b'}) agents.push_back({{"name", name(saw)}, {"skills", sawing}});
    requests.insert(requests.end(), shape.jobs, call(name('p'), "build"));
  }
  for (int i = 0; i < shape.idlers; ++i)
    agents.push_back({{"name", fmt::format("i{}", i)}, {"skills", sawing}});
  return {{"agents", agents}, {"requests", requests}};
}

std::function<double()> through_api(Shape shape) {
  return [=] {
    lockstep::Simulation sim;
    const Json params = scenario(shape);
    lockstep::models::tasks().set_up.configure({params, ""}).apply(sim);
    return shape.million_tasks() / seconds_for([&] { sim.run(); });
  };
}

std::function<double()> through_cli(Shape shape, const std::string& options,
                                    const char* clock = "step_seconds") {
  return [=] {
    const support::Scratch scratch;
    scratch.write("e.json", Json{{"model", "tasks"}, {"params", scenario(shape)}}.dump());
    return shape.million_tasks() / run("e.json " + options, scratch)[clock].get<double>();
  };
}

}  // namespace

std::vector<Workload> task_workloads() {
  constexpr Shape wide{.teams = 1000, .jobs = 50};
  constexpr Shape queued{.jobs = 100'000};
  constexpr Shape small{.teams = 10, .jobs = 1000};
  const char* const unit = "M tasks/s";
  return {{"tasks/api", unit, through_api(wide), "tasks/SimPy", at_least, 10},
          {"tasks/cli", unit, through_cli(wide, "--no-watch"), "", at_least, 5},
          {"digest/tasks", "x time without",
           [=] {
             return through_cli(wide, "--no-watch --fingerprint-every 0")() /
                    through_cli(wide, "--no-watch")();
           },
           "", at_most, 1.25},
          {"tasks/api 10 teams", unit, through_api(small), "tasks/SimPy 10 teams", at_least, 10},
          {"tasks/api 100 k queued", unit, through_api(queued), "tasks/api 100 queued"},
          {"tasks/api 100 queued", unit, through_api({.jobs = 100})},
          {"tasks/recorded", unit, through_cli(wide, "", "seconds")},
          {"tasks/watched", unit, through_cli(small, "")},
          {"tasks/watched, 100 k idle", unit,
           through_cli({.teams = 10, .jobs = 1000, .idlers = 100'000}, ""), "tasks/watched"},
          {"tasks/watched, 1e9 cycles", unit,
           through_cli({.teams = 10, .jobs = 1000, .cut = 1'000'000'000}, ""), "tasks/watched"}};
}
