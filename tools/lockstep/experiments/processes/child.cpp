#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <csignal>
#include <cstring>
#include <iostream>
#include <lockstep/core/errors.hpp>
#include <lockstep/experiments/processes/child.hpp>
#include <map>
#include <system_error>

namespace lockstep::detail {
namespace {

// A child's last byte says how its work ended. If that byte is missing, the child has died.
constexpr char returned = 'r';
constexpr char threw = 't';

[[noreturn]] void serve(const std::function<std::string()>& work, int pipe, pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  std::signal(SIGALRM, SIG_DFL);
  std::string answer;
  try {
    answer = work() + returned;
  } catch (...) {
    answer = current_cause() + threw;
  }
  Child::allow_seconds(0);
  std::cout.flush();
  std::fflush(stdout);
  for (std::string_view rest = answer; !rest.empty();) {
    const ssize_t written = write(pipe, rest.data(), rest.size());
    if (written < 0 && errno != EINTR) _exit(1);
    rest.remove_prefix(std::max<ssize_t>(written, 0));
  }
  _exit(0);  // Destructors belong to the parent.
}

}  // namespace

std::string cause_of_death(int status) {
  return WIFSIGNALED(status) ? fmt::format("the process died of signal {} ({})", WTERMSIG(status),
                                           strsignal(WTERMSIG(status)))
                             : fmt::format("the process exited with code {}", WEXITSTATUS(status));
}

void Child::keep_quiet() {
  const int nowhere = open("/dev/null", O_WRONLY);
  dup2(nowhere, STDOUT_FILENO);
  dup2(nowhere, STDERR_FILENO);
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
}

void Child::allow_seconds(double seconds) {
  const auto microseconds = static_cast<std::int64_t>(std::ceil(seconds * 1e6));
  const itimerval timer{{}, {microseconds / 1'000'000, microseconds % 1'000'000}};
  setitimer(ITIMER_REAL, &timer, nullptr);
}

Child::Child(const std::function<std::string()>& work) {
  std::cout.flush();
  std::fflush(stdout);
  const pid_t parent = getpid();
  std::array<int, 2> ends{};
  id_ = pipe(ends.data()) == 0 ? fork() : -1;
  if (id_ < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (id_ == 0) {
    ModelPosition::current = &*position_;
    serve(work, ends[1], parent);
  }
  close(ends[1]);
  pipe_ = ends[0];
}

Child::~Child() {
  close(pipe_);
  signal(SIGKILL);
  while (id_ > 0 && waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

void Child::signal(int number) const {
  if (id_ > 0) kill(id_, number);
}

std::optional<Child::End> Child::poll(int milliseconds) {
  std::array<char, 65536> block;
  for (pollfd ready{pipe_, POLLIN, 0};;) {
    const ssize_t length =
        ::poll(&ready, 1, milliseconds) > 0 ? read(pipe_, block.data(), block.size()) : -1;
    if (length < 0) return std::nullopt;
    if (length == 0) break;
    received_.append(block.data(), length);
  }
  int status = 0;
  while (waitpid(id_, &status, 0) < 0 && errno == EINTR) {
  }
  id_ = 0;
  if (WIFSIGNALED(status) || WEXITSTATUS(status) != 0 || received_.empty()) {
    const bool timed_out = WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM;
    return End{"", timed_out ? "timed out" : cause_of_death(status), status == 0, timed_out,
               *position_};
  }
  const char mark = received_.back();
  received_.pop_back();
  return mark == returned ? End{std::move(received_), ""} : End{"", std::move(received_)};
}

Child::End Child::wait() {
  while (true) {
    if (std::optional<End> end = poll(-1)) return *std::move(end);
  }
}

void in_children(std::size_t count, int jobs, const std::function<std::string(std::size_t)>& work,
                 const std::function<void(std::size_t, Child::End)>& take) {
  std::map<std::size_t, Child> running;
  std::map<std::size_t, Child::End> ended;
  for (std::size_t started = 0, taken = 0; taken < count;) {
    for (; started < count && std::ssize(running) < jobs; ++started) {
      running.try_emplace(started, [&] { return work(started); });
    }
    for (auto child = running.begin(); child != running.end();) {
      std::optional<Child::End> end = child->second.poll(child == running.begin() ? 2 : 0);
      if (end) {
        ended.emplace(child->first, *std::move(end));
        child = running.erase(child);
      } else {
        ++child;
      }
    }
    for (; ended.contains(taken); ++taken) take(taken, std::move(ended.extract(taken).mapped()));
  }
}

}  // namespace lockstep::detail
