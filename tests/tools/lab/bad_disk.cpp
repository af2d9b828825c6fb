#include "bad_disk.hpp"

#include <sqlite3.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <lockstep/values/numbers/random.hpp>
#include <map>
#include <mutex>

namespace {

struct Disk {
  std::string kind;
  int fault = 0;
  int operations = 0;
  sqlite3_vfs* real = nullptr;
  sqlite3_vfs own{};
  sqlite3_io_methods plain{};
  std::map<const sqlite3_io_methods*, sqlite3_io_methods> patched;
  std::map<const sqlite3_file*, std::string> paths;
  std::map<std::string, std::string> synced;
  std::recursive_mutex mutex;
};

Disk& disk() {
  static Disk* const the_disk = new Disk;  // It must outlive every file, and the handlers of exit.
  return *the_disk;
}

// Through SQLite's own descriptor, since closing another would drop its locks.
std::string contents_of(sqlite3_file* file) {
  sqlite3_int64 size = 0;
  disk().plain.xFileSize(file, &size);
  std::string bytes(size, '\0');
  disk().plain.xRead(file, bytes.data(), static_cast<int>(size), 0);
  return bytes;
}

// At an even N all unsynced writes are lost, and at an odd one a random half of their blocks.
void cut_power() {
  constexpr std::size_t block = 4096;
  lockstep::Random random(disk().fault);
  for (auto [path, bytes] : disk().synced) {
    std::filesystem::remove(path + "-shm");
    if (!std::filesystem::exists(path)) continue;
    std::ifstream in(path, std::ios::binary);
    const std::string written(std::istreambuf_iterator<char>(in), {});
    for (std::size_t at = 0; at < written.size() && disk().fault % 2 == 1; at += block) {
      if (random.bernoulli(0.5)) continue;
      bytes.resize(std::max(bytes.size(), at));
      bytes.replace(at, block, written.substr(at, block));
    }
    std::ofstream(path, std::ios::binary) << bytes;
  }
}

int next_operation() {
  Disk& state = disk();
  ++state.operations;
  if (state.operations < state.fault || (state.kind == "hiccup" && state.operations > state.fault))
    return SQLITE_OK;
  if (state.kind != "power") return state.kind == "full" ? SQLITE_FULL : SQLITE_IOERR;
  cut_power();
  _exit(99);
}

int write(sqlite3_file* file, const void* data, int size, sqlite3_int64 offset) {
  const std::scoped_lock lock(disk().mutex);
  const int fault = next_operation();
  return fault != SQLITE_OK ? fault : disk().plain.xWrite(file, data, size, offset);
}

int sync(sqlite3_file* file, int /*flags*/) {
  const std::scoped_lock lock(disk().mutex);
  const int fault = next_operation();
  if (fault == SQLITE_OK) disk().synced[disk().paths[file]] = contents_of(file);
  return fault;
}

int open(sqlite3_vfs* /*vfs*/, const char* path, sqlite3_file* file, int flags, int* granted) {
  Disk& state = disk();
  const std::scoped_lock lock(state.mutex);
  const int status = state.real->xOpen(state.real, path, file, flags, granted);
  if (status != SQLITE_OK || path == nullptr) return status;
  sqlite3_io_methods& methods = state.patched[file->pMethods] = state.plain = *file->pMethods;
  methods.xWrite = write;
  methods.xSync = sync;
  file->pMethods = &methods;
  state.paths[file] = path;
  if (const std::string bytes = contents_of(file); bytes.empty() || !state.synced.contains(path))
    state.synced[path] = bytes;
  return status;
}

}  // namespace

void install_bad_disk() {
  const char* const setting = std::getenv("LAB_DISK");
  if (setting == nullptr) return;
  Disk& state = disk();
  state.kind = std::string(setting).substr(0, std::string_view(setting).find(':'));
  state.fault = std::stoi(setting + state.kind.size() + 1);
  state.real = sqlite3_vfs_find(nullptr);
  state.own = *state.real;
  state.own.zName = "bad disk";
  state.own.xOpen = open;
  sqlite3_vfs_register(&state.own, 1);
  std::atexit([] {
    if (disk().kind == "power") cut_power();
    if (disk().operations < disk().fault) std::cerr << "the fault was not reached\n";
  });
}
