#include <fmt/core.h>

#include <lockstep/experiment/execution.hpp>
#include <lockstep/processes/child.hpp>
#include <lockstep/schema/archive.hpp>
#include <lockstep/sweeps/survey.hpp>
#include <unordered_map>

namespace lockstep {
namespace {

// Its name, its digest, its files and its series; or why it is refused.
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
    if (!experiment.fingerprint_every)
      experiment.fingerprint_every = experiment.model->fingerprint_every;
    return {arm_of(experiment, experiment.label + contents),
            to_hex(hash_text(to_document(experiment) + contents)), paths, series};
  } catch (const InputError& error) {
    const Json values = plan.values_of(arm);
    return values.empty() ? error.what()
                          : fmt::format("with {:.200}: {}", values.dump(), error.what());
  }
}

}  // namespace

Survey::Survey(const Plan& plan, int processes) : arms(plan.arms()) {
  const auto take = [&](std::size_t arm, const Json& result) {
    if (result.is_string()) throw InputError(result.get<std::string>());
    arms[arm] = {result[0], result[1]};
    for (const Json& path : result[2]) files.insert(path.get<std::string>());
    for (const Json& name : result[3]) series.insert(name.get<std::string>());
  };
  // A share that crashes is done again arm by arm. An arm that crashes is for its runs to report.
  const std::function<void(std::size_t, std::size_t, std::size_t)> examine_all =
      [&](std::size_t first, std::size_t end, std::size_t share) {
        const auto range = [&](std::size_t index) {
          return std::views::iota(first + (index * share),
                                  std::min(first + ((index + 1) * share), end));
        };
        const auto work = [&](std::size_t index) {
          Json results = Json::array();
          for (const std::size_t arm : range(index)) {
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

Backlog::Backlog(const Plan& plan, const Survey& survey, const std::string& db,
                 const Rules& rules) {
  struct Earlier {
    bool finished;
    bool by_this_code;
  };
  std::unordered_map<std::string, Earlier> earlier;  // The latest run of each digest.
  if (!schema::is_blank(db)) {
    const schema::Archive archive(db);
    for (schema::Rows rows = archive.swept(); rows.next();) {
      earlier[std::string(rows.text(0))] = {
          rows.text(1) == "finished", rules.build_id.empty() || rows.text(2) == rules.build_id};
    }
  }
  for (std::size_t index = rules.shard; index < plan.arms() * plan.replicates();
       index += rules.shards) {
    const std::size_t arm = index / plan.replicates();
    const std::size_t replicate = index % plan.replicates();
    const std::string digest =
        to_hex(hash_text(survey.arms[arm].digest + std::to_string(plan.seed_of(replicate))));
    const auto run = earlier.find(digest);
    if (run != earlier.end() && run->second.by_this_code &&
        (run->second.finished || !rules.retry_failed)) {
      ++(run->second.finished ? finished : failed);
      continue;
    }
    by_other_code += run != earlier.end() && !run->second.by_this_code ? 1 : 0;
    jobs.push_back(
        {arm, {survey.arms[arm].name, static_cast<std::int64_t>(replicate) + 1, digest}});
  }
}

}  // namespace lockstep
