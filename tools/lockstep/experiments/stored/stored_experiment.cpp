#include <fmt/format.h>

#include <lockstep/experiments/definition/parameters.hpp>
#include <lockstep/experiments/stored/stored_experiment.hpp>
#include <nlohmann/json.hpp>

namespace lockstep::detail {

Experiment experiment_of(const StoredRun& run, const Catalog& catalog, const Json& changes) {
  if (run.integer("reproducible") == 0) {
    throw InputError(run.name() + " ran under the real-time clock, and cannot be reproduced");
  }
  Json document = run.experiment();
  document.update(changes);
  const Model& model =
      in_context(run.name(), [&]() -> auto& { return model_of(document, catalog); });
  if (document.contains("params")) drop_unknown(document["params"], model.set_up.params());
  Experiment experiment = in_context(run.name(), [&] { return resolve(document, catalog); });
  experiment.files = [file = run.file(), id = run.id(),
                      name = run.name()](const std::string& path) {
    std::optional<std::string> content = schema::Archive(file).file_content(id, path);
    if (!content) throw InputError(fmt::format("{} did not read the file {}", name, path));
    return *std::move(content);
  };
  return experiment;
}

Experiment experiment_to_continue(const StoredRun& run, const Catalog& catalog) {
  Experiment experiment = experiment_of(run, catalog, Json::object());
  std::filesystem::path folder = run.text("working_folder");
  if (std::error_code unknown; !is_directory(folder, unknown)) folder.clear();  // It has moved.
  experiment.files =
      [stored = experiment.files, known = run.archive().files(run.id()),
       on_disk = files_beside(run.text("experiment_file"), folder)](const std::string& path) {
        return std::ranges::count(known, path, &schema::NamedValues::value_type::first) > 0
                   ? stored(path)
                   : on_disk(path);
      };
  return experiment;
}

std::string note_on_removed_params(const StoredRun& run, const Model& model) {
  Json values = run.experiment().value("params", Json::object());
  const std::vector<std::string> removed = drop_unknown(values, model.set_up.params());
  return removed.empty() ? ""
                         : fmt::format(
                               "The model no longer has {}. The digests will show whether "
                               "that matters.\n",
                               fmt::join(removed, ", "));
}

}  // namespace lockstep::detail
