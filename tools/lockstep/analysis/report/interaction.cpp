// Who told whom what, and what task agents were doing.
#include <fmt/core.h>

#include <lockstep/analysis/report/parts.hpp>
#include <numeric>
#include <set>
#include <unordered_map>

namespace lockstep::detail::page {
namespace {

std::string label_of(const StoredRun& run, std::int64_t agent) {
  if (agent == outside.id) return "outside";
  schema::Rows known = run.archive().query(
      "SELECT type, name FROM agents WHERE run = ? AND agent = ?", {run.id(), agent});
  if (!known.next()) return fmt::format("agent {}", agent);
  return known.text(1).empty() ? fmt::format("{} {}", known.text(0), agent)
                               : std::string(known.text(1));
}

Report labelled(const StoredRun& run, const std::set<std::int64_t>& agents) {
  Report all = Report::array();
  for (const std::int64_t agent : agents)
    all.push_back({{"id", agent}, {"label", label_of(run, agent)}});
  return all;
}

std::int64_t total_of(const Series& series) {
  const auto counts = series.rows | std::views::values;
  return std::accumulate(counts.begin(), counts.end(), std::int64_t{0});
}

}  // namespace

Report sequence(const StoredRun& run) {
  constexpr std::size_t most_agents = 10;
  constexpr std::size_t most_messages = 40;
  std::set<std::int64_t> agents;
  Report messages = Report::array();
  for (schema::Rows rows = run.archive().query(
           "SELECT * FROM (SELECT sent, delivered, sender, receiver, subject, kind, fate, "
           "substr(payload, 1, 200), id FROM messages WHERE run = ? LIMIT 20000) ORDER BY id",
           {run.id()});
       messages.size() < most_messages && rows.next();) {
    std::set<std::int64_t> with = agents;
    with.insert({rows.integer(2), rows.integer(rows.cell(3).index() == 0 ? 2 : 3)});
    if (with.size() > most_agents) continue;
    agents = std::move(with);
    Report& message = messages.emplace_back(Report::object());
    for (std::size_t column = 0; const char* key : {"sent", "delivered", "from", "to", "subject",
                                                    "kind", "fate", "payload"}) {
      message[key] = to_report(rows.value(column++));
    }
  }
  Report part{
      {"agents", labelled(run, agents)}, {"messages", messages}, {"notes", Report::array()}};
  const std::int64_t total = total_of(Series(run, "messages"));
  if (total > std::ssize(messages)) {
    part["notes"].push_back(
        fmt::format("Thinned to the first {} messages among {} agents, of {} in all.",
                    messages.size(), agents.size(), total));
  }
  return part;
}

Report traffic(const StoredRun& run) {
  constexpr std::int64_t most_read = 5'000'000;
  constexpr std::size_t most_roles = 16;
  const Series messages(run, "messages");
  if (messages.rows.empty())
    return {{"roles", Report::array()}, {"counts", Report::array()}, {"notes", Report::array()}};
  Report notes = Report::array();
  std::vector<std::string> roles{"outside", "anyone", "no role", "other roles"};
  enum Fixed : std::uint8_t { of_outside, of_anyone, of_none, of_others };
  std::unordered_map<std::int64_t, std::size_t> role_of{{outside.id, of_outside}};
  for (schema::Rows rows = run.archive().query("SELECT agent, group_concat(DISTINCT role) FROM "
                                               "memberships WHERE run = ? GROUP BY agent",
                                               {run.id()});
       rows.next();) {
    std::size_t role = std::ranges::find(roles, rows.text(1)) - roles.begin();
    if (role == roles.size() && role < most_roles) roles.emplace_back(rows.text(1));
    role_of[rows.integer(0)] = role < most_roles ? role : std::size_t{of_others};
  }
  if (role_of.size() == 1) {
    roles[of_none] = "agents";
    notes.push_back("Roles were not recorded; that takes the population watcher.");
  }

  const std::int64_t stride = (total_of(messages) / most_read) + 1;
  if (stride > 1)
    notes.push_back(
        fmt::format("Thinned: only the messages of one tick in {} are counted.", stride));
  std::vector counts(roles.size(), std::vector<std::int64_t>(roles.size()));
  const auto role_in = [&](const schema::Rows& rows, std::size_t column) -> std::size_t {
    if (rows.cell(column).index() == 0) return of_anyone;
    const auto role = role_of.find(rows.integer(column));
    return role == role_of.end() ? std::size_t{of_none} : role->second;
  };
  schema::Rows rows = messages.at(0, {"sender", "receiver"});
  for (std::int64_t index = 0; const auto& [tick, size] : messages.rows) {
    if (index++ % stride != 0) continue;
    for (rows.restart({run.id(), tick}); rows.next();) ++counts[role_in(rows, 0)][role_in(rows, 1)];
  }
  return {{"roles", roles}, {"counts", counts}, {"notes", notes}};
}

Report timeline(const StoredRun& run) {
  constexpr std::size_t most_agents = 30;
  constexpr std::size_t most_changes = 3000;
  std::set<std::int64_t> agents;
  Report changes = Report::array();
  Tick end = run.last_tick();
  bool others = false;
  for (schema::Rows rows = run.archive().query(
           "SELECT tick, agent, state FROM task_states WHERE run = ?", {run.id()});
       rows.next() && rows.integer(0) <= end;) {
    if (agents.size() < most_agents) agents.insert(rows.integer(1));
    others = others || !agents.contains(rows.integer(1));
    if (agents.contains(rows.integer(1)))
      changes.push_back({rows.integer(0), rows.integer(1), rows.text(2)});
    if (changes.size() == most_changes) end = rows.integer(0);
  }
  Report part{{"agents", labelled(run, agents)},
              {"changes", changes},
              {"end", end},
              {"notes", Report::array()}};
  if (others)
    part["notes"].push_back(
        fmt::format("Thinned to the first {} agents that worked.", most_agents));
  if (end < run.last_tick())
    part["notes"].push_back(fmt::format("Thinned to the ticks up to {}.", end));
  return part;
}

}  // namespace lockstep::detail::page
