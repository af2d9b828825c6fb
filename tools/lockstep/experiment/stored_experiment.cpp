#include <fmt/core.h>

#include <lockstep/experiment/stored_experiment.hpp>
#include <nlohmann/json.hpp>

namespace lockstep {

Experiment experiment_of(const StoredRun& run, const Catalog& catalog, const Json& changes) {
  if (run.integer("reproducible") == 0) {
    throw InputError(run.name() + " ran under the real-time clock, and cannot be reproduced");
  }
  Json document = run.experiment();
  document.update(changes);
  Experiment experiment = in_context(run.name(), [&] { return resolve(document, catalog); });
  experiment.files = [file = run.file(), id = run.id(),
                      name = run.name()](const std::string& path) {
    std::optional<std::string> content = schema::Archive(file).file_content(id, path);
    if (!content) throw InputError(fmt::format("{} did not read the file {}", name, path));
    return *std::move(content);
  };
  return experiment;
}

}  // namespace lockstep
