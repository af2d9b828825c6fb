#include <fmt/format.h>

#include <charconv>
#include <lockstep/common/output.hpp>
#include <lockstep/front_ends/prompt/inspection.hpp>
#include <lockstep/spaces.hpp>

namespace lockstep::detail {
namespace {

constexpr std::size_t page_size = 100;

void for_each_agent(const Simulation& sim, auto visit) {
  for (const AgentRun run : sim.world().population.everyone()) {
    for (std::uint32_t i = 0; i < run.count; ++i) visit(run.single(i));
  }
}

std::string label(const Simulation& sim, Address agent) {
  const std::string_view name = agent == outside ? "outside" : sim.world().population.name(agent);
  return name.empty() ? std::to_string(agent.id) : printable(name);
}

constexpr std::array tray_names{"input", "output", "delayed"};

// Visits what these agents have received but not taken, what they have sent that leaves in the
// coming cycle, and what leaves later.
void for_each_in_trays(const Simulation& sim, const std::vector<AgentRun>& agents, auto visit) {
  for (std::size_t i = 0; i < agents.size(); ++i) {
    sim.world().post.for_each_unread(agents[i].slot,
                                     [&](const MessageView& message) { visit(i, 0, message); });
  }
  sim.world().post.for_each_pending([&](const MessageView& message) {
    const auto sender = std::ranges::lower_bound(agents, message.sender, {}, &AgentRun::first);
    if (sender == agents.end() || sender->first != message.sender) return;
    visit(sender - agents.begin(), message.due <= sim.now() ? 1 : 2, message);
  });
}

std::string state_of(const Simulation& sim, Address address) {
  const TaskAgent* const agent =
      sim.part<TaskScheduler>() != nullptr ? sim.part<TaskScheduler>()->agent(address) : nullptr;
  if (agent == nullptr) return "";
  if (agent->state() == TaskState::idle) return "idle";
  return fmt::format("{} ({})", name_of(agent->state()), printable(agent->task().skill->name));
}

std::string value_of(ValueType type, auto read) {
  Column column{storage_of(type)};
  read(column);
  if (column.is_null(0)) return "null";
  if (type == ValueType::boolean) return column.integers[0] != 0 ? "true" : "false";
  if (column.storage == Storage::text) return printable(column.text);
  return column.storage == Storage::reals ? fmt::to_string(column.reals[0])
                                          : fmt::to_string(column.integers[0]);
}

}  // namespace

Address find_agent(const Simulation& sim, const std::string& word) {
  Address numbered;
  const char* const end = word.data() + word.size();
  if (std::from_chars(word.data(), end, numbered.id).ptr == end && numbered > outside &&
      sim.alive(numbered)) {
    return numbered;
  }
  std::vector<Address> named;
  std::vector<std::string> names;
  for_each_agent(sim, [&](AgentRun agent) {
    const std::string_view name = sim.world().population.name(agent.first);
    if (name == word) named.push_back(agent.first);
    if (!name.empty()) names.emplace_back(name);
  });
  if (named.size() == 1) return named.front();
  if (!named.empty())
    throw InputError(fmt::format("{} agents are called '{}'; give an id", named.size(), word));
  throw InputError(names.empty() ? fmt::format("there is no agent '{}'", word)
                                 : unknown_name("agent", word, names));
}

std::string list_agents(const Simulation& sim, Address first) {
  std::vector<AgentRun> agents;
  std::size_t more = 0;
  for_each_agent(sim, [&](AgentRun agent) {
    if (agent.first >= first) agents.size() < page_size ? agents.push_back(agent) : void(++more);
  });
  std::vector<std::array<std::size_t, tray_names.size()>> trays(agents.size());
  for_each_in_trays(sim, agents,
                    [&](std::size_t agent, int tray, const MessageView&) { ++trays[agent][tray]; });

  Lines lines{{"agent", "name", "type", "state"}};
  lines[0].insert(lines[0].end(), tray_names.begin(), tray_names.end());
  for (std::size_t i = 0; i < agents.size(); ++i) {
    const Address agent = agents[i].first;
    lines.push_back({std::to_string(agent.id), printable(sim.world().population.name(agent)),
                     std::string(sim.world().population.chunk(agents[i].slot).type.name),
                     state_of(sim, agent)});
    for (const std::size_t count : trays[i]) lines.back().push_back(std::to_string(count));
  }
  if (more == 0) return aligned(lines);
  return aligned(lines) + fmt::format("and {} more: agents {}\n", more, agents.back().first.id + 1);
}

std::string list_procedures(const Simulation& sim, std::size_t most) {
  if (sim.part<Runtime>() == nullptr) return "";
  std::string lines;
  std::size_t count = 0;
  sim.part<Runtime>()->for_each(
      [&](const ProcedureView& procedure, const std::string& waiting_for) {
        if (waiting_for.empty() || ++count > most) return;
        lines += fmt::format("  procedure {} ({}) of agent {} waits for {}\n", procedure.id,
                             procedure.name, label(sim, procedure.agent), printable(waiting_for));
      });
  if (count > most) lines += fmt::format("  and {} more\n", count - most);
  return count == 0 ? "" : "Procedures still waiting:\n" + lines;
}

std::string describe_agent(const Simulation& sim, Address agent) {
  const AgentRun run{agent, sim.world().population.find(agent), 1};
  const Chunk& chunk = sim.world().population.chunk(run.slot);
  Lines facts;
  for (const FieldInfo& field : chunk.type.fields) {
    const auto read = [&](Column& out) { field.read(chunk.agent(run.slot), run, out); };
    facts.push_back({std::string(field.name), value_of(field.type, read)});
  }
  for (const SpaceField& field : sim.world().environment.fields()) {
    const auto read = [&](Column& out) {
      field.space->read_attribute(field.index, run, out, false);
    };
    if (field.applies_to(run)) facts.push_back({field.name, value_of(field.type, read)});
  }
  for (const Role role : sim.world().organisation.named_roles()) {
    if (role.played_by(agent))
      facts.push_back({"plays", printable(role.name() + " in " + role.group().name())});
  }

  Lines mail{{"tray", "id", "kind", "subject", "from", "to", "due", "payload"}};
  std::size_t count = 0;
  for_each_in_trays(sim, {run}, [&](std::size_t /*agent*/, int tray, const MessageView& message) {
    if (++count > page_size) return;
    std::string payload;
    message.append_payload(payload);
    mail.push_back({tray_names.at(tray), std::to_string(message.id), std::string(message.kind),
                    printable(message.subject), label(sim, message.sender),
                    label(sim, message.receiver), std::to_string(message.due), payload});
  });
  return fmt::format("{} {}\n{}{}{}", chunk.type.name, label(sim, agent), aligned(facts, "  "),
                     count > 0 ? aligned(mail, "  ") : "",
                     count > page_size ? fmt::format("  and {} more\n", count - page_size) : "");
}

}  // namespace lockstep::detail
