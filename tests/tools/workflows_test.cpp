// The `tasks` model on random workflows, against a loop that follows the rules to the letter: it
// visits every agent and every tray in every cycle.
#include <lockstep/kernel.hpp>
#include <models.hpp>
#include <nlohmann/json.hpp>
#include <set>
#include <support/expect.hpp>
// After GoogleTest.
#include <rapidcheck/gtest.h>

namespace {

using lockstep::Tick;
using lockstep::detail::Json;

struct Letter {
  Tick sent, due;
  std::int64_t from, to;
  bool is_request;
  std::string skill;
  std::int64_t id = 0, reply_to = 0;

  bool operator==(const Letter&) const = default;
};

struct History {
  std::vector<Letter> deliveries;
  Tick end = 0;
  bool deadlock = false;

  bool operator==(const History&) const = default;
};

class LiteralSimulator {
 public:
  explicit LiteralSimulator(const Json& scenario) : agents_(scenario["agents"].size() + 1) {
    for (std::size_t i = 1; i < agents_.size(); ++i)
      agents_[i].skills = scenario["agents"][i - 1]["skills"];
    for (const Json& request : scenario["requests"]) ask(0, request, request["at"]);
  }

  History run() {
    for (; can_act(); ++clock_) {
      for (Agent& agent : agents_) send_what_is_due(agent);
      for (std::int64_t id = 1; id < std::ssize(agents_); ++id) take_one_message(id);
    }
    history_.end = clock_;
    history_.deadlock = pending_ > 0;
    return history_;
  }

 private:
  enum class State : std::uint8_t { idle, waiting, busy };

  struct Agent {
    Json skills;
    State state = State::idle;
    std::vector<Letter> delayed_output;
    std::vector<Letter> input;
    Letter request{};
    std::size_t next_stage = 0;
    std::set<std::int64_t> outstanding;

    [[nodiscard]] auto next_message() const {
      return std::ranges::find_if(input, [&](const Letter& letter) {
        return state == State::idle ||
               (state == State::waiting && outstanding.contains(letter.reply_to));
      });
    }
  };

  [[nodiscard]] bool can_act() const {
    return std::ranges::any_of(agents_, [](const Agent& agent) {
      return !agent.delayed_output.empty() || agent.next_message() != agent.input.end();
    });
  }

  std::int64_t ask(std::int64_t from, const Json& call, Tick due) {
    agents_[from].delayed_output.push_back({clock_, due, from,
                                            std::stoi(call["to"].get<std::string>()), true,
                                            call["skill"], ++last_id_});
    return last_id_;
  }

  void send_what_is_due(Agent& agent) {
    for (const Letter& letter : agent.delayed_output) {
      if (letter.due != clock_) continue;
      history_.deliveries.push_back(letter);
      if (letter.to != 0) agents_[letter.to].input.push_back(letter);
      if (!letter.is_request) agent.state = State::idle;
    }
    std::erase_if(agent.delayed_output, [&](const Letter& letter) { return letter.due == clock_; });
  }

  void take_one_message(std::int64_t id) {
    Agent& agent = agents_[id];
    const auto next = agent.next_message();
    if (next == agent.input.end()) return;
    if (next->is_request) {
      ++pending_;
      agent.request = *next;
      agent.next_stage = 0;
    }
    agent.outstanding.erase(next->reply_to);
    agent.input.erase(next);

    const Json& skill = agent.skills[agent.request.skill];
    while (agent.outstanding.empty() && agent.next_stage < skill["stages"].size()) {
      for (const Json& call : skill["stages"][agent.next_stage++])
        agent.outstanding.insert(ask(id, call, clock_ + 1));
    }
    agent.state = agent.outstanding.empty() ? State::busy : State::waiting;
    if (agent.state == State::waiting) return;
    --pending_;
    agent.delayed_output.push_back({clock_, clock_ + skill["duration"].get<Tick>(), id,
                                    agent.request.from, false, agent.request.skill, ++last_id_,
                                    agent.request.id});
  }

  std::vector<Agent> agents_;  // The first is the outside world.
  History history_;
  Tick clock_ = 0;
  int pending_ = 0;
  std::int64_t last_id_ = 0;
};

struct Historian final : lockstep::Watcher, lockstep::MessageListener {
  std::vector<Letter> deliveries;

  void on_arrival(const lockstep::MessageView& m, lockstep::Fate /*fate*/) override {
    deliveries.push_back({m.sent, sim().now(), m.sender.id, m.receiver.id, m.kind == "request",
                          std::string(m.subject), m.id, m.reply_to});
  }
};

History simulate(const Json& scenario) {
  lockstep::Simulation sim;
  lockstep::models::tasks().set_up.configure({scenario, ""}).apply(sim);
  const Historian& historian = sim.watch(Historian{});
  bool deadlock = false;
  try {
    sim.run();
  } catch (const lockstep::Deadlock&) {
    deadlock = true;
  }
  return {historian.deliveries, sim.now(), deadlock};
}

// Skill k calls only on later skills, so that the work is finite. Agents are named by their ids.
Json random_scenario(lockstep::Random& random, bool acyclic) {
  const std::int64_t agents = random.integer(1, 6);
  const auto call = [&](std::int64_t first_agent, std::int64_t first_skill) {
    return Json{{"to", std::to_string(random.integer(first_agent, agents))},
                {"skill", std::to_string(random.integer(first_skill, 2))}};
  };
  Json scenario{{"agents", Json::array()}, {"requests", Json::array()}};
  for (std::int64_t id = 1; id <= agents; ++id) {
    Json skills;
    for (int k = 0; k <= 2; ++k) {
      Json stages = Json::array();
      const bool leaf = k == 2 || (acyclic && id == agents);
      for (auto count = leaf ? 0 : random.below(3); count > 0; --count) {
        Json& stage = stages.emplace_back(Json::array());
        for (auto calls = random.below(4); calls > 0; --calls)
          stage.push_back(call(acyclic ? id + 1 : 1, k + 1));
      }
      skills[std::to_string(k)] = {{"duration", random.integer(1, 4)}, {"stages", stages}};
    }
    scenario["agents"].push_back({{"name", std::to_string(id)}, {"skills", skills}});
  }
  for (auto count = random.below(8); count > 0; --count) {
    scenario["requests"].emplace_back(call(1, 0))["at"] = random.integer(0, 12);
  }
  return scenario;
}

RC_GTEST_PROP(Workflows, MatchALiteralCycleLoopAndAnswerEachRequestOnce,
              (std::uint64_t seed, bool acyclic)) {
  lockstep::Random random(seed, 0);
  const Json scenario = random_scenario(random, acyclic);
  const History history = simulate(scenario);
  RC_CLASSIFY(history.deadlock);
  RC_ASSERT(history == LiteralSimulator(scenario).run());
  RC_ASSERT(!(acyclic && history.deadlock));

  std::set<std::int64_t> unanswered;
  for (const Letter& letter : history.deliveries) {
    const bool once = letter.is_request ? unanswered.insert(letter.id).second
                                        : unanswered.erase(letter.reply_to) == 1;
    RC_ASSERT(once);
  }
  RC_ASSERT(unanswered.empty() != history.deadlock);
}

}  // namespace
