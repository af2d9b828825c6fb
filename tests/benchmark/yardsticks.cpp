// Bare programs that do a workload's essential job and nothing else. Machines differ, so a figure
// means something only as a ratio to one of these, taken in the same run.
#include <benchmark/benchmark.h>
#include <sqlite3.h>

#include <algorithm>
#include <lockstep/values/numbers/random.hpp>
#include <numeric>
#include <support/scratch.hpp>

#include "workload.hpp"

namespace {

using lockstep::Random;

double wobble(Random& random) {
  return (static_cast<double>(static_cast<std::int64_t>(random.bits() >> 11)) * 0x1p-53) - 0.5;
}

// One generator, one array and no framework.
double step() {
  constexpr int ticks = 1000;
  std::vector<std::pair<double, double>> walkers(100'000);
  const double seconds = seconds_for([&] {
    for (int tick = 0; tick < ticks; ++tick) {
      Random random(1, tick);
      for (auto& [x, y] : walkers) {
        x += wobble(random);
        y += wobble(random);
      }
      benchmark::DoNotOptimize(walkers.data());
    }
  });
  return static_cast<double>(walkers.size()) * ticks / seconds / 1e6;
}

// Each agent reads its mail and sends one letter, and a counting sort delivers them all.
double post() {
  constexpr std::uint32_t agents = 10'000;
  constexpr std::uint64_t ticks = 2000;
  struct Letter {
    std::uint32_t sender, receiver;
    std::uint64_t content, id, due;
  };
  std::vector<Letter> sent(agents);
  std::vector<Letter> sorted(agents);
  std::vector<std::uint32_t> starts(agents + 1);
  std::vector<std::uint32_t> cursors;
  Random random(1);
  const double seconds = seconds_for([&] {
    for (std::uint64_t tick = 0; tick < ticks; ++tick) {
      std::uint64_t read = 0;
      Random draws = std::as_const(random);
      for (std::uint32_t agent = 0; agent < agents; ++agent) {
        for (std::uint32_t i = starts[agent]; i < starts[agent + 1]; ++i) read += sorted[i].content;
        const auto receiver = static_cast<std::uint32_t>(((draws.bits() >> 32) * agents) >> 32);
        sent[agent] = {agent, receiver, agent, (tick * agents) + agent, tick + 1};
      }
      random = draws;
      benchmark::DoNotOptimize(read);
      std::ranges::fill(starts, 0);
      for (const Letter& letter : sent) ++starts[letter.receiver + 1];
      std::inclusive_scan(starts.begin(), starts.end(), starts.begin());
      cursors = starts;
      for (const Letter& letter : sent) sorted[cursors[letter.receiver]++] = letter;
    }
  });
  return agents * ticks / seconds / 1e6;
}

// One prepared INSERT for each row of two values, as safely as Lockstep writes.
double record() {
  constexpr int agents = 100'000;
  constexpr int ticks = 20;
  const support::Scratch scratch;
  const double seconds = seconds_for([&] {
    sqlite3* db = nullptr;
    const auto check = [&](int status) {
      if (status != SQLITE_OK) throw std::runtime_error(sqlite3_errmsg(db));
    };
    const auto execute = [&](const char* sql) {
      check(sqlite3_exec(db, sql, nullptr, nullptr, nullptr));
    };
    check(sqlite3_open_v2((scratch / "rows.db").c_str(), &db,
                          SQLITE_OPEN_CREATE | SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX,
                          nullptr));
    execute("PRAGMA page_size = 16384; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL");
    execute("CREATE TABLE positions (run, tick, agent, x, y)");
    sqlite3_stmt* row = nullptr;
    check(sqlite3_prepare_v2(db, "INSERT INTO positions VALUES (1, ?1, ?2, ?3, ?4)", -1, &row,
                             nullptr));
    Random random(1);
    for (int tick = 0; tick < ticks; ++tick) {
      if (tick % 5 == 0) execute("BEGIN");
      for (int agent = 0; agent < agents; ++agent) {
        sqlite3_bind_int(row, 1, tick);
        sqlite3_bind_int(row, 2, agent);
        for (const int value : {3, 4}) sqlite3_bind_double(row, value, wobble(random));
        sqlite3_step(row);
        check(sqlite3_reset(row));
      }
      if (tick % 5 == 4) execute("COMMIT");
    }
    sqlite3_finalize(row);
    sqlite3_close(db);
  });
  return 2.0 * agents * ticks / seconds / 1e6;
}

}  // namespace

std::vector<Workload> yardsticks() {
  return {{"step", "M steps/s", step},
          {"post", "M messages/s", post},
          {"record", "M values/s", record}};
}
