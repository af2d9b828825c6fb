#include <fmt/format.h>

#include <algorithm>
#include <lockstep/core/errors.hpp>
#include <lockstep/experiments/stored/stored_run.hpp>
#include <nlohmann/json.hpp>
#include <span>

namespace lockstep::detail {

StoredRun::StoredRun(const std::string& name, const std::string& default_file)
    : location_(locate(name, default_file)) {}

StoredRun::StoredRun(Location location, schema::Archive archive)
    : location_(std::move(location)), archive_(std::move(archive)) {}

std::shared_ptr<const Json> StoredRun::parse_experiment() const {
  return std::make_shared<Json>(Json::parse(text("experiment")));
}

// Both files and labels may have colons in them, so the file is the first prefix that is one.
Location locate(const std::string& name, const std::string& default_file) {
  for (auto colon = name.find(':'); colon != std::string::npos; colon = name.find(':', colon + 1)) {
    const std::string file = name.substr(0, colon);
    std::error_code not_a_file;
    if (file.ends_with(".db") || std::filesystem::is_regular_file(file, not_a_file)) {
      return {file, name.substr(colon + 1)};
    }
  }
  return {default_file, name};
}

void add_files(const schema::Archive& archive, std::int64_t run, Json& object) {
  for (const auto& [path, digest] : archive.files(run))
    object["file " + path] = std::get<std::string>(digest);
}

double number_of(const schema::Value& value) {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return static_cast<double>(*integer);
  const auto* real = std::get_if<double>(&value);
  return real != nullptr ? *real : std::numeric_limits<double>::quiet_NaN();
}

std::int64_t StoredRun::find() const {
  const auto& [file, run] = location_;
  const std::vector<std::int64_t> ids = archive_.find(run);
  if (ids.size() == 1) return ids.front();
  if (ids.size() > 1) {
    const auto some = std::span(ids).first(std::min<std::size_t>(ids.size(), 10));
    throw InputError(fmt::format("{} runs in {} have the label '{}'; name one by its id: {}",
                                 ids.size(), file, run, fmt::join(some, ", ")));
  }
  const std::vector<std::int64_t> last = archive_.find("last");
  if (last.empty()) throw InputError(file + " holds no runs yet");
  if (run.find_first_not_of("0123456789") == std::string::npos) {
    throw InputError(fmt::format("{} has no run '{}'; its last is {}", file, run, last.front()));
  }
  std::vector<std::string> names = archive_.labels();
  names.emplace_back("last");
  throw InputError(fmt::format("{}: {}", file, unknown_name("run", run, names)));
}

schema::ErrorKind StoredRun::error_kind() const {
  constexpr auto names = enum_names(schema::ErrorKind());
  const auto* const found = std::ranges::find(names, text("error_kind"));
  return static_cast<schema::ErrorKind>(found == names.end() ? 0 : found - names.begin());
}

const schema::Value& StoredRun::value(const std::string& column) const {
  return std::ranges::find(columns_, column, &schema::NamedValues::value_type::first)->second;
}

std::string StoredRun::text(const std::string& column) const {
  const auto* text = std::get_if<std::string>(&value(column));
  return text != nullptr ? *text : "";
}

std::optional<std::int64_t> StoredRun::integer(const std::string& column) const {
  const auto* integer = std::get_if<std::int64_t>(&value(column));
  return integer != nullptr ? std::optional(*integer) : std::nullopt;
}

}  // namespace lockstep::detail
