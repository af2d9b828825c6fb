#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <lockstep/common/exit_codes.hpp>
#include <lockstep/experiments/processes/child.hpp>
#include <lockstep/experiments/processes/crash_guard.hpp>
#include <sstream>
#include <utility>

namespace lockstep::detail {

// The linker sends the program's calls of _exit and _Exit, which run no handlers, through us.
[[noreturn]] void real_exit(int code) asm("__real__exit");
[[noreturn]] void wrapped_exit(int code) asm("__wrap__exit");
[[noreturn]] void wrapped_standard_exit(int code) asm("__wrap__Exit");

namespace {

constexpr std::array fatal_signals{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
constexpr const char* crash_variable = "LOCKSTEP_CRASH";

// All that the handlers need is made beforehand, since they cannot allocate.
struct Preparations {
  pid_t process = getpid();
  std::vector<const char*> argv;
  std::vector<const char*> environment;
  std::string run = "0 ";
  std::string variable = std::string(8192, '\0');
  std::vector<char> stack = std::vector<char>(1 << 17);  // The model may have used up its own.
  std::atomic_flag taken;
};

Preparations* prepared = nullptr;

bool is_guarded() { return prepared != nullptr && prepared->process == getpid(); }

[[noreturn]] void start_afresh(int status) {
  while (prepared->taken.test_and_set()) pause();  // Another thread has crashed first.
  fmt::format_to_n(prepared->variable.data(), prepared->variable.size() - 1, "{}={} {} {}",
                   crash_variable, status, ModelPosition::current->tick, prepared->run);
  execve("/proc/self/exe", const_cast<char* const*>(prepared->argv.data()),
         const_cast<char* const*>(prepared->environment.data()));
  constexpr std::string_view message = "the model has crashed, or called exit()\n";
  std::ignore = write(STDERR_FILENO, message.data(), message.size());
  real_exit(exit_failed);
}

void on_fatal_signal(int number) {
  if (is_guarded() && ModelPosition::current->tick != ModelPosition::no_model)
    start_afresh(W_EXITCODE(0, number));
  std::signal(number, SIG_DFL);
  std::raise(number);
}

void on_early_exit(int code, void* /*argument*/) {
  if (!is_guarded()) return;
  std::fflush(nullptr);
  start_afresh(W_EXITCODE(code & 0xff, 0));
}

// A handler of the user's own, or of a sanitizer, stays.
void replace_handlers(void (*old)(int), void (*handler)(int)) {
  for (const int number : fatal_signals) {
    struct sigaction action{};
    sigaction(number, nullptr, &action);
    if (action.sa_handler != old) continue;
    action.sa_handler = handler;
    action.sa_flags = SA_ONSTACK | SA_NODEFER;
    sigaction(number, &action, nullptr);
  }
}

}  // namespace

// Only code 0 is caught. Any other already reports a failure, and may come from the user's signal
// handler.
void wrapped_exit(int code) {
  if (code == 0) on_early_exit(code, nullptr);
  real_exit(code);
}

void wrapped_standard_exit(int code) { wrapped_exit(code); }

CrashGuard::CrashGuard(std::span<const char* const> argv) {
  prepared = new Preparations;
  prepared->argv.assign(argv.begin(), argv.end());
  prepared->argv.push_back(nullptr);
  prepared->environment.push_back(prepared->variable.data());
  for (char** entry = environ; *entry != nullptr; ++entry) prepared->environment.push_back(*entry);
  prepared->environment.push_back(nullptr);

  const stack_t stack{prepared->stack.data(), 0, prepared->stack.size()};
  if (stack_t old{}; sigaltstack(nullptr, &old) == 0 && old.ss_flags == SS_DISABLE)
    sigaltstack(&stack, nullptr);
  replace_handlers(SIG_DFL, on_fatal_signal);
  on_exit(on_early_exit, nullptr);
  std::at_quick_exit([] { on_early_exit(0, nullptr); });
}

CrashGuard::~CrashGuard() {
  replace_handlers(on_fatal_signal, SIG_DFL);
  const stack_t none{nullptr, SS_DISABLE, 0};
  if (stack_t old{}; sigaltstack(nullptr, &old) == 0 && old.ss_sp == prepared->stack.data())
    sigaltstack(&none, nullptr);
  delete std::exchange(prepared, nullptr);
}

void CrashGuard::note_run(const std::string& db, std::int64_t run) {
  if (is_guarded()) prepared->run = fmt::format("{} {}", run, db);
}

std::optional<CrashGuard::Crash> CrashGuard::inherited() {
  const char* const variable = std::getenv(crash_variable);
  if (variable == nullptr) return std::nullopt;
  Crash crash;
  int status = 0;
  std::istringstream facts(variable);
  (facts >> status >> crash.tick >> crash.run).ignore();
  std::getline(facts, crash.db, '\0');
  crash.cause = cause_of_death(status);
  return crash;
}

}  // namespace lockstep::detail
