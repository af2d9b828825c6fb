#include <fmt/format.h>
#include <link.h>
#include <sys/utsname.h>

#include <algorithm>
#include <bit>
#include <boost/algorithm/string/replace.hpp>
#include <lockstep/build_info.hpp>
#include <lockstep/core/errors.hpp>
#include <lockstep/experiment/provenance.hpp>
#include <lockstep/fields/json_text.hpp>
#include <span>

namespace lockstep {
namespace {

// The linker's hash of the program, from the notes among its loaded segments.
int read_build_id(dl_phdr_info* program, std::size_t /*size*/, void* id) {
  for (const ElfW(Phdr) & segment : std::span(program->dlpi_phdr, program->dlpi_phnum)) {
    if (segment.p_type != PT_NOTE) continue;
    const auto padded = [&](std::size_t size) {
      return (size + segment.p_align - 1) & -segment.p_align;
    };
    const auto* notes = std::bit_cast<const unsigned char*>(program->dlpi_addr + segment.p_vaddr);
    for (std::size_t at = 0; at < segment.p_memsz;) {
      const auto* note = reinterpret_cast<const ElfW(Nhdr)*>(notes + at);
      at += padded(sizeof *note + note->n_namesz);
      if (note->n_type == NT_GNU_BUILD_ID) {
        *static_cast<std::string*>(id) =
            fmt::format("{:02x}", fmt::join(std::span(notes + at, note->n_descsz), ""));
      }
      at += padded(note->n_descsz);
    }
  }
  return 1;  // The program comes first; the rest are libraries.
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
  schema::Provenance provenance{.lockstep_version = lockstep_version(),
                                .git_commit = build.git_commit,
                                .git_dirty = build.git_dirty,
                                .compiler = build.compiler,
                                .compiler_flags = build.flags,
                                .host = machine.nodename,
                                .command_line = shell_line(command_line)};
  dl_iterate_phdr(read_build_id, &provenance.build_id);
  return provenance;
}

}  // namespace lockstep
