// `new`: writes a small project that works as it is.
#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>
#include <iostream>
#include <lockstep/common/assets.hpp>
#include <lockstep/common/files.hpp>
#include <lockstep/experiments/processes/provenance.hpp>
#include <lockstep/front_ends/commands/commands.hpp>
#include <set>

namespace lockstep::detail {
namespace {

namespace fs = std::filesystem;

// The folder's name, as far as CMake, make and a shell can take it for a program's.
std::string program_name_for(const fs::path& folder) {
  std::string name = (weakly_canonical(absolute(folder)) / "").parent_path().filename();
  const auto is_odd = [](unsigned char c) { return std::isalnum(c) == 0 && c != '-'; };
  std::ranges::replace_if(name, is_odd, '_');
  const std::set<std::string> taken{"all",      "clean",      "depend",     "edit_cache",    "help",
                                    "install",  "package",    "preinstall", "rebuild_cache", "test",
                                    "Makefile", "CMakeFiles", "Testing"};
  const bool suits = !name.empty() && std::isalpha(name.front()) != 0 && !taken.contains(name);
  return suits ? name : "my_sim";
}

// CMake looks beside the programs on the PATH by itself, but this one may not be there.
std::vector<std::string> configure_command() {
  std::vector<std::string> words{"cmake", "-S", ".", "-B", "build"};
  const fs::path prefix = fs::read_symlink("/proc/self/exe").parent_path().parent_path();
  if (prefix != "/usr" && exists(prefix / "lib/cmake/lockstep")) {
    words.push_back("-DCMAKE_PREFIX_PATH=" + prefix.string());
  }
  return words;
}

int execute_new(const Arguments& arguments, const Catalog& /*catalog*/) {
  const fs::path folder = arguments.operands()[0];
  if (folder.empty()) throw InputError("the project needs the name of a folder");
  const std::string name = program_name_for(folder);
  std::vector<std::string> files;
  for (const auto& [path, text] : assets::starter()) {
    if (exists(symlink_status(folder / path))) {
      throw InputError(fmt::format("{} exists, so nothing was written", (folder / path).string()));
    }
    files.emplace_back(path);
  }
  if (std::error_code error; create_directories(folder / "experiments", error), error) {
    throw InputError(
        fmt::format("cannot make the folder {}: {}", folder.string(), error.message()));
  }
  for (const auto& [path, text] : assets::starter()) {
    const std::string named = boost::replace_all_copy(std::string(text), "starter", name);
    replace_file(folder / path, [&](std::ostream& out) { out << named; });
  }

  if (arguments.has("json")) {
    print_json({{"folder", folder.string()}, {"program", name}, {"files", files}});
    return exit_ok;
  }
  std::cout << fmt::format(
      "Wrote a project, with its model in model.cpp. Next:\n\n"
      "  {}\n  {} && cmake --build build\n  build/{} run experiments/baseline.json\n",
      shell_line({"cd", folder.string()}), shell_line(configure_command()), name);
  return exit_ok;
}

}  // namespace

Command new_command() {
  return {.name = "new",
          .operands = {"FOLDER"},
          .summary = "Start a project: a model, an experiment, a check and a CMake file",
          .details = "Its program is named after the folder. No file is overwritten.",
          .options = {json_option},
          .examples = {"my_sim"},
          .execute = execute_new};
}

}  // namespace lockstep::detail
