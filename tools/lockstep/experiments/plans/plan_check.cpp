#include <fmt/core.h>

#include <lockstep/experiments/plans/plan_check.hpp>
#include <lockstep/experiments/processes/child.hpp>
#include <lockstep/experiments/running/run_controller.hpp>

namespace lockstep::detail {
namespace {

// Returns the arm's name, digest, files, series and experiment as an array, or its refusal as text.
Json examine(const Plan& plan, std::size_t arm, bool set_up) {
  try {
    Experiment experiment = plan.experiment(arm);
    std::string contents;
    Json paths = Json::array();
    experiment.files = [&](const std::string& path) {
      std::string content = plan.files(path);
      contents += to_hex(hash_text(content));
      paths.push_back(path);
      return content;
    };
    std::set<std::string> series;
    const std::string refusal = set_up ? refusal_of(experiment, &series) : "";
    if (!refusal.empty()) throw InputError(refusal);
    experiment.seed.reset();
    contents += plan.study_of(arm);
    const std::string document = to_document(experiment);
    return {arm_of(experiment, experiment.label + contents), to_hex(hash_text(document + contents)),
            paths, series, document};
  } catch (const InputError& error) {
    const Json values = plan.values_of(arm);
    return values.empty() ? error.what()
                          : fmt::format("with {:.200}: {}", values.dump(), error.what());
  }
}

}  // namespace

PlanCheck::PlanCheck(const Plan& plan, int processes, double timeout)
    : arms(plan.arms()), digests(plan.arms()) {
  const auto take = [&](std::size_t arm, const Json& result) {
    if (result.is_string()) throw InputError(result.get<std::string>());
    arms[arm] = {result[0], plan.study_of(arm), result[4]};
    digests[arm] = result[1];
    for (const Json& path : result[2]) files.insert(path.get<std::string>());
    for (const Json& name : result[3]) series.insert(name.get<std::string>());
  };
  // Each child examines several arms. If it crashes or hangs, its arms are examined one by one. An
  // arm that still crashes is accepted, and its runs will report the crash.
  const std::function<void(std::size_t, std::size_t, std::size_t)> examine_all =
      [&](std::size_t first, std::size_t end, std::size_t share) {
        const auto range = [&](std::size_t index) {
          return std::views::iota(first + (index * share),
                                  std::min(first + ((index + 1) * share), end));
        };
        const auto work = [&](std::size_t index) {
          Json results = Json::array();
          for (const std::size_t arm : range(index)) {
            Child::allow_seconds(timeout);
            if (results.emplace_back(examine(plan, arm, true)).is_string()) break;
          }
          std::string packed;
          Json::to_msgpack(results, packed);
          return packed;
        };
        in_children((end - first + share - 1) / share, processes, work,
                    [&](std::size_t index, const Child::End& child) {
                      std::size_t arm = range(index).front();
                      if (child.crash.empty()) {
                        for (const Json& result : Json::from_msgpack(child.result))
                          take(arm++, result);
                      } else if (share > 1) {
                        examine_all(arm, arm + range(index).size(), 1);
                      } else {
                        take(arm, examine(plan, arm, false));
                      }
                    });
      };
  examine_all(0, arms.size(),
              std::clamp<std::size_t>(arms.size() / (std::size_t{4} * processes), 1, 1000));
}

}  // namespace lockstep::detail
