#include <fmt/format.h>
#include <gnu/libc-version.h>
#include <sys/utsname.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <lockstep/common/build_info.hpp>
#include <lockstep/core/errors.hpp>
#include <lockstep/experiments/processes/loaded_code.hpp>
#include <lockstep/experiments/processes/provenance.hpp>
#include <lockstep/schema/archive.hpp>
#include <lockstep/values/fields/json_text.hpp>
#include <lockstep/values/input/input.hpp>
#include <lockstep/values/input/input_files.hpp>
#include <lockstep/world/common/digest.hpp>
#include <nlohmann/json.hpp>
#include <span>

namespace lockstep::detail {
namespace {

std::string id_of_code(const LoadedFile& file) {
  return file.build_id.empty() ? to_hex(hash_text(read_whole_file(file.path, 1 << 20)))
                               : file.build_id;
}

// The program's build id, hashed together with those of the project's libraries if it has any.
std::string build_id() {
  std::vector<std::string> ids;
  for (const LoadedFile& file : loaded_files()) {
    if (file.is_own) ids.push_back(id_of_code(file));
  }
  return ids.size() == 1 ? ids[0] : to_hex(hash_text(fmt::format("{}", fmt::join(ids, " "))));
}

// The versions of the libraries that can affect a result or its record.
std::string library_versions() {
  Json versions{{"libc", gnu_get_libc_version()}, {"libsqlite3", schema::sqlite_version()}};
  for (const LoadedFile& file : std::span(loaded_files()).subspan(1)) {
    const std::string name = file.name.substr(0, file.name.find(".so"));
    if (file.is_own) {
      versions[name] = id_of_code(file);
    } else if (name == "libsleef" || name == "libxxhash" || name == "libstdc++") {
      // The name of the real file ends in the version.
      std::error_code gone;
      const std::string real = std::filesystem::canonical(file.path, gone).filename();
      const std::size_t ending = real.find(".so.");
      versions[name] = ending == std::string::npos ? file.build_id : real.substr(ending + 4);
    }
  }
  return json_line(versions);
}

std::string quoted_for_shell(const std::string& word) {
  const auto plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view("_-+=:,./@%").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, plain)) return word;
  return fmt::format("'{}'", boost::replace_all_copy(word, "'", R"('\'')"));
}

}  // namespace

// One stray byte in a label or a command line stops Python from reading the table of runs.
void require_utf8(const std::string& word) {
  if (const std::string readable = as_utf8(word); readable != word) {
    throw InputError(
        fmt::format("the argument '{}' is stored with the run, so it must be UTF-8", readable));
  }
}

const char* lockstep_version() { return LOCKSTEP_VERSION; }

std::string shell_line(const std::vector<std::string>& words) {
  std::vector<std::string> quoted;
  std::ranges::transform(words, std::back_inserter(quoted), quoted_for_shell);
  return fmt::format("{}", fmt::join(quoted, " "));
}

schema::Provenance provenance(const std::vector<std::string>& command_line) {
  std::ranges::for_each(command_line, require_utf8);
  const BuildInfo build = build_info();
  utsname machine{};
  uname(&machine);
  std::error_code gone;
  return {.lockstep_version = lockstep_version(),
          .git_commit = build.git_commit,
          .git_dirty = build.git_dirty,
          .build_id = build_id(),
          .compiler = build.compiler,
          .compiler_flags = build.flags,
          .host = machine.nodename,
          .command_line = shell_line(command_line),
          .libraries = library_versions(),
          .working_folder = std::filesystem::current_path(gone)};
}

}  // namespace lockstep::detail
