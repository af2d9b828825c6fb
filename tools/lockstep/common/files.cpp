#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <fstream>
#include <lockstep/common/files.hpp>
#include <lockstep/core/errors.hpp>
#include <lockstep/schema/file/companions.hpp>

namespace lockstep::detail {
namespace {

// While it exists, a signal that ends the process removes a file first.
class RemovedOnSignal {
 public:
  explicit RemovedOnSignal(const std::filesystem::path& file) {
    doomed = file.c_str();
    for (std::size_t i = 0; i < signals.size(); ++i) {
      sigaction(signals[i], nullptr, &before_[i]);
      if (before_[i].sa_handler == SIG_DFL) std::signal(signals[i], remove_and_end);
    }
  }
  RemovedOnSignal(const RemovedOnSignal&) = delete;
  RemovedOnSignal& operator=(const RemovedOnSignal&) = delete;
  ~RemovedOnSignal() {
    for (std::size_t i = 0; i < signals.size(); ++i) sigaction(signals[i], &before_[i], nullptr);
  }

 private:
  static void remove_and_end(int number) {
    unlink(doomed);
    std::signal(number, SIG_DFL);
    std::raise(number);
  }

  static constexpr std::array signals{SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU, SIGXFSZ};
  static inline std::atomic<const char*> doomed;
  std::array<struct sigaction, signals.size()> before_{};
};

void write_to(const std::filesystem::path& path, const std::filesystem::path& shown,
              const std::function<void(std::ostream&)>& write) {
  const auto fault = [&] {
    return fmt::format("cannot write {}: {}", shown.string(),
                       std::generic_category().message(errno));
  };
  std::ofstream out(path, std::ios::binary);
  if (!out) throw InputError(fault());
  write(out);
  out.close();
  if (!out) throw std::runtime_error(fault());
}

}  // namespace

void replace_file(const std::filesystem::path& file,
                  const std::function<void(std::ostream&)>& write) {
  // A pipe or a device has nothing to keep, and must not be renamed over.
  if (exists(file) && !is_regular_file(file)) return write_to(file, file, write);
  schema::refuse_to_overwrite(file);
  const std::filesystem::path target = weakly_canonical(file);
  const std::filesystem::path draft = fmt::format("{}.{}.part", target.string(), getpid());
  const RemovedOnSignal removal(draft);
  try {
    write_to(draft, file, write);
    if (exists(target)) permissions(draft, status(target).permissions());
    const int descriptor = open(draft.c_str(), O_RDONLY | O_CLOEXEC);
    fsync(descriptor);
    close(descriptor);
    rename(draft, target);
  } catch (...) {
    std::error_code ignored;
    remove(draft, ignored);
    throw;
  }
}

}  // namespace lockstep::detail
