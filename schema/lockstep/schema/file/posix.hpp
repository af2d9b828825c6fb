// The few system calls on files that SQLite does not make for us.
#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

namespace lockstep::detail::schema {

/// Tells files apart, whatever they are called.
using FileId = std::pair<dev_t, ino_t>;

inline std::optional<FileId> id_of(const std::string& path) {
  struct stat facts{};
  return ::stat(path.c_str(), &facts) == 0 ? std::optional(FileId{facts.st_dev, facts.st_ino})
                                           : std::nullopt;
}

/// Closing any descriptor of a database drops SQLite's locks on it, unless it is an O_PATH one.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const std::string& path, int flags)
      : number_(::open(path.c_str(), flags | O_CLOEXEC, 0666)) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) ::close(number_);
  }

  explicit operator bool() const { return number_ >= 0; }
  [[nodiscard]] int number() const { return number_; }

  /// All zero if the file can no longer be reached.
  [[nodiscard]] struct stat facts() const {
    struct stat facts{};
    ::fstat(number_, &facts);
    return facts;
  }

  [[nodiscard]] FileId id() const {
    const struct stat now = facts();
    return {now.st_dev, now.st_ino};
  }

  /// Takes F_RDLCK or F_WRLCK on one byte, or releases it with F_UNLCK. The system also releases
  /// it, however the process ends. Returns false if somebody else's lock is in the way.
  [[nodiscard]] bool lock(std::int64_t byte, short kind, int command = F_OFD_SETLK) const {
    struct flock range = one_byte(byte, kind);
    return ::fcntl(number_, command, &range) == 0;
  }

  /// Whether the byte is locked through another descriptor.
  [[nodiscard]] bool is_locked(std::int64_t byte) const {
    struct flock range = one_byte(byte, F_WRLCK);
    return ::fcntl(number_, F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
  }

 private:
  static struct flock one_byte(std::int64_t byte, short kind) {
    return {.l_type = kind, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1, .l_pid = 0};
  }

  int number_ = -1;
};

}  // namespace lockstep::detail::schema
