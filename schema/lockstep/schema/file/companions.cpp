#include <fmt/format.h>

#include <fstream>
#include <lockstep/schema/file/claim.hpp>
#include <lockstep/schema/file/companions.hpp>
#include <lockstep/schema/values/records.hpp>

namespace lockstep::detail::schema {

void refuse_companion_name(const std::filesystem::path& file) {
  std::error_code ignored;
  std::filesystem::path target = file;
  // Links are followed by hand, because one may point at a log that does not exist yet.
  for (int links = 0; links < 40 && is_symlink(target, ignored); ++links)
    target = target.parent_path() / read_symlink(target, ignored);
  const std::string path = target;
  for (const std::string_view suffix : {"-wal", "-shm", "-journal", claim_suffix}) {
    if (!path.ends_with(suffix)) continue;
    const std::string owner = path.substr(0, path.size() - suffix.size());
    if (!owner.ends_with(".db") && !std::filesystem::is_regular_file(owner, ignored)) continue;
    throw Refusal(
        fmt::format("{} is a part of the database {}, and may hold runs; use another name",
                    file.string(), owner));
  }
}

void refuse_to_overwrite(const std::filesystem::path& file) {
  refuse_companion_name(file);
  std::string start(15, ' ');
  if (is_regular_file(file)) std::ifstream(file).read(start.data(), std::ssize(start));
  const bool is_log = start.starts_with("\x37\x7f\x06");
  if (start == "SQLite format 3" || is_log) {
    throw Refusal(fmt::format("{} is a database{}, and is not overwritten", file.string(),
                              is_log ? "'s log" : ""));
  }
}

}  // namespace lockstep::detail::schema
