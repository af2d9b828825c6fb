#include <fmt/format.h>
#include <link.h>

#include <algorithm>
#include <bit>
#include <filesystem>
#include <lockstep/core/constant.hpp>
#include <lockstep/experiments/processes/loaded_code.hpp>
#include <set>
#include <sstream>

// The start of the program's variables, after the loader's own tables.
extern char lockstep_data_start asm("__data_start");

namespace lockstep::detail {
namespace {

using Segment = ElfW(Phdr);

std::string build_id_in(const Segment& segment, std::uintptr_t start) {
  const auto padded = [&](std::size_t size) {
    return (size + segment.p_align - 1) & -segment.p_align;
  };
  const auto* notes = std::bit_cast<const unsigned char*>(start);
  for (std::size_t at = 0; at < segment.p_memsz;) {
    const auto* note = reinterpret_cast<const ElfW(Nhdr)*>(notes + at);
    at += padded(sizeof *note + note->n_namesz);
    if (note->n_type == NT_GNU_BUILD_ID)
      return fmt::format("{:02x}", fmt::join(std::span(notes + at, note->n_descsz), ""));
    at += padded(note->n_descsz);
  }
  return "";
}

void read_names(const ElfW(Dyn) * entries, std::uintptr_t base, LoadedFile& file) {
  std::uintptr_t strings = 0;
  for (const auto* entry = entries; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == DT_STRTAB) strings = entry->d_un.d_ptr;
  }
  if (strings < base) strings += base;  // The loader does not always relocate it.
  for (const auto* entry = entries; entry->d_tag != DT_NULL; ++entry) {
    const auto* text = std::bit_cast<const char*>(strings + entry->d_un.d_val);
    if (entry->d_tag == DT_SONAME) file.name = text;
    if (entry->d_tag == DT_NEEDED) file.needs.push_back(std::filesystem::path(text).filename());
  }
}

int describe_file(dl_phdr_info* loaded, std::size_t /*size*/, void* all) {
  auto& files = *static_cast<std::vector<LoadedFile>*>(all);
  const bool is_program = files.empty();
  const std::filesystem::path path = loaded->dlpi_name;
  LoadedFile& file = files.emplace_back(path.filename(), is_program ? "/proc/self/exe" : path);
  for (const Segment& segment : std::span(loaded->dlpi_phdr, loaded->dlpi_phnum)) {
    const std::uintptr_t start = loaded->dlpi_addr + segment.p_vaddr;
    if (segment.p_type == PT_NOTE) file.build_id += build_id_in(segment, start);
    if (segment.p_type == PT_DYNAMIC)
      read_names(std::bit_cast<const ElfW(Dyn)*>(start), loaded->dlpi_addr, file);
    if (segment.p_type == PT_TLS && loaded->dlpi_tls_data != nullptr) {
      const auto first = std::bit_cast<std::uintptr_t>(loaded->dlpi_tls_data);
      file.thread_variables = words_between(first, first + segment.p_memsz);
    }
    if (segment.p_type != PT_LOAD || (segment.p_flags & PF_W) == 0) continue;
    const auto first = is_program ? std::bit_cast<std::uintptr_t>(&lockstep_data_start) : start;
    file.variables = words_between(std::max(first, start), start + segment.p_memsz);
  }
  return 0;
}

void claim(LoadedFile& file, std::vector<LoadedFile>& files) {
  if (file.is_own || comes_with_lockstep(file.name)) return;
  file.is_own = true;
  for (LoadedFile& other : files) {
    if (std::ranges::count(file.needs, other.name) > 0) claim(other, files);
  }
}

bool is_preloaded(const std::filesystem::path& path) {
  const char* const variable = std::getenv("LD_PRELOAD");
  std::string list = variable != nullptr ? variable : "";
  std::ranges::replace(list, ':', ' ');
  std::istringstream entries(list);
  for (std::string entry; entries >> entry;) {
    if (std::filesystem::path(entry).filename() == path.filename()) return true;
  }
  return false;
}

// A library that the user's code has opened. A preloaded one is a tool that watches the process.
bool is_plug_in(const LoadedFile& file, const std::vector<LoadedFile>& files) {
  return !is_in_system_folder(file.path) && !is_preloaded(file.path) &&
         std::ranges::none_of(files, [&](const LoadedFile& other) {
           return std::ranges::count(other.needs, file.name) > 0;
         });
}

std::vector<LoadedFile> list_loaded_files() {
  std::vector<LoadedFile> files;
  dl_iterate_phdr(describe_file, &files);
  for (LoadedFile& file : files) {
    if (&file == files.data() || is_plug_in(file, files)) claim(file, files);
  }
  return files;
}

std::set<std::string> disowned_paths;

std::vector<LoadedFile> own_files_now() {
  std::vector<LoadedFile> files = list_loaded_files();
  std::erase_if(files, [](const LoadedFile& file) {
    return !file.is_own || disowned_paths.contains(file.path);
  });
  return files;
}

bool is_later(const LoadedFile& file) {
  return std::ranges::count(loaded_files(), file.path, &LoadedFile::path) == 0;
}

std::size_t count_loaded_files() {
  std::size_t count = 0;
  const auto add_one = [](dl_phdr_info* /*file*/, std::size_t /*size*/, void* total) {
    ++*static_cast<std::size_t*>(total);
    return 0;
  };
  dl_iterate_phdr(add_one, &count);
  return count;
}

}  // namespace

bool is_in_system_folder(const std::string& path) {
  constexpr std::array folders{"/lib/", "/lib64/", "/usr/lib/", "/usr/lib64/"};
  const std::string normal = std::filesystem::path(path).lexically_normal();
  return std::ranges::any_of(folders,
                             [&](const char* folder) { return normal.starts_with(folder); });
}

bool comes_with_lockstep(const std::string& name) {
  constexpr std::array libraries{
      "linux-vdso",   "libc",     "libm",       "libmvec",
      "libdl",        "librt",    "libpthread", "libgcc_s",
      "libstdc++",    "libc++",   "libc++abi",  "libatomic",
      "libasan",      "libubsan", "libtsan",    "libsqlite3",
      "libSQLiteCpp", "libfmt",   "libtbb",     "libtbbmalloc",
      "libtbbbind",   "libsleef", "libxxhash",  "libboost_program_options"};
  // These names go on with a processor or a version.
  constexpr std::array families{"ld-linux-", "libclang_rt.", "libtbbbind_"};
  const std::string stem = name.substr(0, name.find(".so"));
  return std::ranges::count(libraries, stem) > 0 ||
         std::ranges::any_of(families, [&](const char* start) { return stem.starts_with(start); });
}

std::span<const std::uint64_t> words_between(std::uintptr_t first, std::uintptr_t end) {
  first = first / 8 * 8;
  return {std::bit_cast<const std::uint64_t*>(first), (std::max(first, end) - first + 7) / 8};
}

const std::vector<LoadedFile>& loaded_files() {
  static constinit Constant<std::vector<LoadedFile>> files;
  return files.get(list_loaded_files);
}

std::vector<std::string> later_plug_ins() {
  std::vector<std::string> paths;
  if (count_loaded_files() <= loaded_files().size() + disowned_paths.size()) return paths;
  for (const LoadedFile& file : own_files_now()) {
    if (is_later(file)) paths.push_back(std::filesystem::absolute(file.path).lexically_normal());
  }
  return paths;
}

void disown_loaded_files() {
  for (const LoadedFile& file : list_loaded_files()) {
    if (is_later(file)) disowned_paths.insert(file.path);
  }
}

std::vector<std::span<const std::uint64_t>> project_variables() {
  std::vector<std::span<const std::uint64_t>> all;
  for (const LoadedFile& file : own_files_now())
    all.insert(all.end(), {file.variables, file.thread_variables});
  return all;
}

}  // namespace lockstep::detail
