#include <array>
#include <atomic>
#include <csignal>
#include <ctime>
#include <lockstep/experiments/processes/interruption.hpp>

namespace lockstep::detail {
namespace {

constexpr std::array signals{SIGINT, SIGTERM, SIGHUP, SIGPIPE};

// A signal handler can reach nothing but globals.
std::atomic<Simulation*> target;
std::atomic<bool> pipe_closed;
std::atomic<int> received;
std::atomic<std::time_t> received_at;

void on_signal(int number) {
  if (received == 0) {
    received_at = std::time(nullptr);
    received = number;
  } else if (number != SIGPIPE && std::time(nullptr) > received_at + 1) {
    // A later second signal ends the process. One that comes at once does not: `timeout` signals
    // twice.
    std::signal(number, SIG_DFL);
    std::raise(number);
  }
  if (Simulation* sim = target) sim->pause();
}

void handle_with(void (*handler)(int)) {
  // Without SA_RESTART, so that a prompt stops waiting for its line.
  struct sigaction action{};
  action.sa_handler = handler;
  for (const int number : signals) {
    struct sigaction before{};
    sigaction(number, &action, &before);
    // Under nohup, a hang-up stays ignored.
    if (number == SIGHUP && before.sa_handler == SIG_IGN) sigaction(number, &before, nullptr);
  }
}

}  // namespace

void note_closed_pipes() {
  std::signal(SIGPIPE, [](int) { pipe_closed = true; });
}

bool pipe_has_closed() { return pipe_closed; }

Interruption::Interruption(Simulation* sim) {
  target = sim;
  received = 0;
  handle_with(on_signal);
}

Interruption::~Interruption() {
  target = nullptr;
  // After a signal the handler stays, so that a repeat does not cut off the result.
  if (received != 0) return;
  handle_with(SIG_DFL);
  note_closed_pipes();
}

void Interruption::follow(Simulation* sim) {
  target = sim;
  if (sim != nullptr && received != 0) sim->pause();
}

int Interruption::signal() { return received; }
void Interruption::clear() { received = 0; }

}  // namespace lockstep::detail
