#include "bad_timing.hpp"

#include <fcntl.h>
#include <sqlite3.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <iostream>
#include <mutex>
#include <string>
#include <utility>

namespace {

std::atomic<int> operations_left;
bool races = false;
bool is_lockless = false;
sqlite3_vfs plain_vfs;
thread_local bool is_checkpointing = false;

void count_operation() {
  if (--operations_left == 0) std::raise(SIGSTOP);
}

// SQLite has one set of methods for databases, and another for their logs.
template <bool of_database>
struct Methods {
  static inline sqlite3_io_methods plain;
  static inline sqlite3_io_methods patched;

  template <auto method, class... Arguments>
  static int counted(Arguments... arguments) {
    count_operation();
    return (plain.*method)(arguments...);
  }

  static void meddle(const std::string& sql) {
    // NOLINTNEXTLINE(bugprone-command-processor): the words are our own.
    if (std::system(("sqlite3 runs.db '" + sql + "' >/dev/null").c_str()) == 0)
      std::cerr << "noted\n";
  }

  static int lock_memory(sqlite3_file* file, int first, int count, int flags) {
    constexpr int checkpoint_lock = 1;
    const bool meddles = races && first == checkpoint_lock && count == 1;
    is_checkpointing = is_checkpointing || (meddles && (flags & SQLITE_SHM_LOCK) != 0);
    if (meddles && is_checkpointing) meddle("INSERT INTO notes VALUES (1); PRAGMA wal_checkpoint");
    const int status = counted<&sqlite3_io_methods::xShmLock>(file, first, count, flags);
    if (meddles && (flags & SQLITE_SHM_UNLOCK) != 0) meddle("INSERT INTO notes VALUES (3)");
    return status;
  }

  // A checkpoint calls it once it has read how long the log is.
  static int unfetch(sqlite3_file* file, sqlite3_int64 offset, void* page) {
    if (std::exchange(is_checkpointing, false)) meddle("INSERT INTO notes VALUES (2)");
    return counted<&sqlite3_io_methods::xUnfetch>(file, offset, page);
  }

  static void patch(sqlite3_file& file) {
    static std::once_flag once;
    std::call_once(once, [&] {
      patched = plain = *file.pMethods;
      patched.xClose = counted<&sqlite3_io_methods::xClose>;
      patched.xRead = counted<&sqlite3_io_methods::xRead>;
      patched.xWrite = counted<&sqlite3_io_methods::xWrite>;
      patched.xTruncate = counted<&sqlite3_io_methods::xTruncate>;
      patched.xSync = counted<&sqlite3_io_methods::xSync>;
      patched.xLock = counted<&sqlite3_io_methods::xLock>;
      patched.xUnlock = counted<&sqlite3_io_methods::xUnlock>;
      if (!of_database) return;
      patched.xShmMap = counted<&sqlite3_io_methods::xShmMap>;
      patched.xShmUnmap = counted<&sqlite3_io_methods::xShmUnmap>;
      patched.xShmLock = lock_memory;
      patched.xUnfetch = unfetch;
    });
    file.pMethods = &patched;
  }
};

int open_file(sqlite3_vfs* vfs, const char* path, sqlite3_file* file, int flags, int* granted) {
  count_operation();
  const int status = plain_vfs.xOpen(vfs, path, file, flags, granted);
  if (status != SQLITE_OK) return status;
  (flags & SQLITE_OPEN_MAIN_DB) != 0 ? Methods<true>::patch(*file) : Methods<false>::patch(*file);
  return status;
}

int delete_file(sqlite3_vfs* vfs, const char* path, int sync) {
  count_operation();
  return plain_vfs.xDelete(vfs, path, sync);
}

}  // namespace

// These take the place of the C library's, for SQLite and for Lockstep.
extern "C" int control_file(int file, int command, void* argument) asm("fcntl");
extern "C" int control_large_file(int file, int command, void* argument) asm("fcntl64");

int control_file(int file, int command, void* argument) {
  if (!is_lockless || (command != F_GETLK && command != F_SETLK))
    return static_cast<int>(syscall(SYS_fcntl, file, command, argument));
  if (command == F_GETLK) static_cast<struct flock*>(argument)->l_type = F_UNLCK;
  return 0;
}

int control_large_file(int file, int command, void* argument) {
  return control_file(file, command, argument);
}

void install_bad_timing() {
  const char* const given = std::getenv("LAB_TIMING");
  if (given == nullptr) return;
  const std::string setting = given;
  races = setting == "race";
  is_lockless = setting == "lockless";
  if (setting.starts_with("stop:")) operations_left = std::stoi(setting.substr(5));
  sqlite3_vfs& vfs = *sqlite3_vfs_find(nullptr);
  plain_vfs = vfs;
  vfs.xOpen = open_file;
  vfs.xDelete = delete_file;
}
