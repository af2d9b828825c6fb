#include <fmt/format.h>

#include <array>
#include <chrono>
#include <fstream>
#include <iostream>
#include <lockstep/schema/file/claim.hpp>
#include <lockstep/schema/values/records.hpp>
#include <system_error>
#include <thread>

namespace lockstep::detail::schema {
namespace {

using namespace std::chrono_literals;

constexpr std::int64_t writers_byte = 0;  // Runs' ids start at 1.
constexpr auto longest_silence = 30s;
constexpr auto shortest_watch = 2s;  // Even if the file looks old, because hosts' clocks differ.

// Whether the kind of lock that SQLite takes has any effect on this file system.
bool locks_work(const Descriptor& file) {
  const std::int64_t byte = (std::int64_t{1} << 62) + gettid();
  // Another thread that closes the same file drops the lock, so one miss proves nothing.
  for (int attempt = 0; attempt < 3; ++attempt) {
    if (file.lock(byte, F_RDLCK, F_SETLK) && file.is_locked(byte)) return true;
  }
  return false;
}

// Processes can share a write-ahead log if they run on one OS kernel and file locks work. Their
// host names do not matter.
std::string own_domain(const Descriptor& file) {
  std::string boot;
  std::ifstream("/proc/sys/kernel/random/boot_id") >> boot;
  return locks_work(file) ? boot : fmt::format("{}/{}", boot, getpid());
}

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

// The lock file's two lines. They are empty for a moment after it is made.
struct LockOwner {
  explicit LockOwner(const Descriptor& file) {
    std::string text(512, '\0');
    text.resize(std::max<ssize_t>(pread(file.number(), text.data(), text.size(), 0), 0));
    const std::size_t end = text.find('\n');
    if (end == std::string::npos) return;
    domain = text.substr(0, end);
    host = text.substr(end + 1, text.size() - end - 2);
  }

  std::string domain;
  std::string host;
};

std::chrono::system_clock::time_point touched_at(const Descriptor& file) {
  const timespec time = file.facts().st_mtim;
  return std::chrono::system_clock::time_point(std::chrono::seconds(time.tv_sec) +
                                               std::chrono::nanoseconds(time.tv_nsec));
}

Descriptor open_claim(const std::string& database) { return {database + claim_suffix, O_RDONLY}; }

}  // namespace

bool is_claimed_elsewhere(const std::string& database) {
  const Descriptor file = open_claim(database);
  const std::string domain = LockOwner(file).domain;
  return !domain.empty() && domain != own_domain(file);
}

bool was_abandoned_elsewhere(const std::string& database) {
  const auto begun = std::chrono::steady_clock::now();
  std::optional<std::chrono::system_clock::time_point> last_touch;
  for (bool announced = false;; std::this_thread::sleep_for(5ms)) {
    // Opened anew each time, which makes a network file system ask its server.
    const Descriptor file = open_claim(database);
    if (!file) return false;
    const LockOwner holder(file);
    if (holder.domain == own_domain(file)) return false;
    const auto touch = touched_at(file);
    const auto watched = std::chrono::steady_clock::now() - begun;
    if (holder.domain.empty()) {
      if (watched > shortest_watch) return true;
      continue;
    }
    if (file.is_locked(writers_byte) || touch != last_touch.value_or(touch)) {
      throw Refusal(fmt::format(
          "{} is being written on {}, whose log cannot be shared from here; run this command "
          "there, or wait until it has ended. Jobs on several hosts each need a file of their own",
          database, holder.host));
    }
    last_touch = touch;
    if (watched < shortest_watch) continue;
    if (watched > longest_silence || std::chrono::system_clock::now() - touch > longest_silence)
      return true;
    if (!std::exchange(announced, true)) {
      std::cerr << fmt::format("Waiting up to {} s to be sure that {} has stopped writing {}.\n",
                               longest_silence.count(), holder.host, database);
    }
  }
}

Claim::Claim(const std::string& database) {
  const std::string path = database + claim_suffix;
  while (true) {
    file_ = Descriptor(path, O_RDWR | O_CREAT | O_EXCL);
    const bool is_new{file_};
    if (!is_new && errno == EEXIST) {
      file_ = Descriptor(path, O_RDWR);
      if (!file_ && errno == ENOENT) continue;
    }
    if (!file_) throw std::system_error(errno, std::generic_category(), "cannot write " + database);

    if (is_new) {
      // The lock file gets the database's permissions, so that all its writers can write it. SQLite
      // does the same for the log.
      if (struct stat facts{}; stat(database.c_str(), &facts) == 0)
        fchmod(file_.number(), facts.st_mode & 0666);
      const std::string text = fmt::format("{}\n{}\n", own_domain(file_), host_name());
      if (write(file_.number(), text.data(), text.size()) != std::ssize(text)) {
        const int cause = errno;
        unlink(path.c_str());
        throw std::system_error(cause, std::generic_category(), "cannot write " + database);
      }
    } else if (LockOwner(file_).domain != own_domain(file_)) {
      if (was_abandoned_elsewhere(database) && id_of(path) == id()) unlink(path.c_str());
      continue;
    }
    // Either test fails if the last writer is just removing the file.
    if (file_.lock(writers_byte, F_RDLCK) && id_of(path) == id()) break;
    if (errno == ENOLCK || errno == ENOSYS)
      throw std::system_error(errno, std::generic_category(), "cannot lock " + path);
    std::this_thread::yield();
  }
  show_life();
}

void Claim::show_life() const { futimens(file_.number(), nullptr); }

void Claim::hold(std::int64_t run) const {
  if (!file_.lock(run, F_WRLCK))
    throw Refusal(fmt::format("run {} is being written by another process", run));
}

void Claim::release(std::int64_t run) const { std::ignore = file_.lock(run, F_UNLCK); }

void Claim::leave(const std::string& database) const {
  const std::string path = database + claim_suffix;
  std::ignore = file_.lock(writers_byte, F_UNLCK);
  if (file_.lock(writers_byte, F_WRLCK) && id_of(path) == id()) unlink(path.c_str());
}

bool has_writer(const std::string& database) { return has_writer(database, writers_byte); }

bool has_writer(const std::string& database, std::int64_t run) {
  const Descriptor file = open_claim(database);
  return file ? file.is_locked(run) : errno != ENOENT;
}

}  // namespace lockstep::detail::schema
