#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <support/process.hpp>
#include <thread>
#include <utility>

namespace support {

Process::Process(std::vector<std::string> words, const std::filesystem::path& folder,
                 const std::string& input) {
  streams_.write("in", input);
  posix_spawn_file_actions_t actions{};
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, 0, (streams_ / "in").c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, 1, (streams_ / "out").c_str(), O_WRONLY | O_CREAT,
                                   0600);
  posix_spawn_file_actions_addopen(&actions, 2, (streams_ / "err").c_str(), O_WRONLY | O_CREAT,
                                   0600);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
  const int failure = posix_spawnp(&id_, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) throw std::system_error(failure, std::generic_category(), words[0]);
}

Process::~Process() {
  if (id_ == 0) return;
  signal(SIGKILL);
  waitpid(id_, nullptr, 0);
}

void Process::signal(int number) const { kill(id_, number); }

Exit Process::wait() {
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), read_file(streams_ / "out"),
          read_file(streams_ / "err")};
}

bool Process::stops() const {
  siginfo_t event{};
  waitid(P_PID, id_, &event, WSTOPPED | WEXITED | WNOWAIT);
  return event.si_code == CLD_STOPPED;
}

// Not getrusage, whose figure for a child starts at its parent's.
double Process::peak_mebibytes() const {
  for (double peak = 0;; std::this_thread::sleep_for(std::chrono::milliseconds(5))) {
    const std::string status = read_file(fmt::format("/proc/{}/status", id_));
    const std::size_t line = status.find("VmHWM:");
    if (line == std::string::npos) return peak;
    peak = std::stod(status.substr(line + 6)) / 1024;
  }
}

}  // namespace support
