#include <fmt/core.h>

#include <lockstep/analysis/comparison/rerun.hpp>
#include <lockstep/experiments/stored/stored_experiment.hpp>
#include <nlohmann/json.hpp>
#include <set>

namespace lockstep::detail {
namespace {

schema::Value value_at(const Column& column, std::size_t row) {
  if (column.is_null(row)) return {};
  if (column.storage == Storage::text) return std::string(column.text_at(row));
  if (column.storage == Storage::reals) return column.reals[row];
  return column.integers[row];
}

Experiment unwatched(const StoredRun& run, const Catalog& catalog) {
  if (std::ranges::count(catalog.models, run.text("model"), &Model::name) == 0) {
    throw InputError(fmt::format("this program has no model '{}'", run.text("model")));
  }
  return experiment_of(run, catalog, {{"watchers", Json::array()}});
}

}  // namespace

class Rerun::EventCollector final : public Watcher,
                                    public PopulationListener,
                                    public MessageListener {
 public:
  bool is_collecting = false;
  std::map<Track::Kind, std::vector<Entry>> events;
  std::multimap<Address, ReceivedMessage> deliveries;

  void on_birth(Address agent) override {
    if (!is_collecting) return;
    const Population& population = sim().world().population;
    const std::string_view name = population.name(agent);
    note(Track::Kind::birth, {agent.id, 0}, "",
         fmt::format("{}{}{}", population.chunk(population.find(agent)).type.name,
                     name.empty() ? "" : " ", name));
  }

  void on_death(Address agent) override { note(Track::Kind::death, {agent.id, 0}, "", "dies"); }
  void on_role_taken(Address agent, Role role) override { note_role(agent, role, true); }
  void on_role_left(Address agent, Role role) override { note_role(agent, role, false); }

  void on_send(const MessageView& message) override {
    if (!is_collecting) return;
    std::string text =
        fmt::format(R"({{"to":{},"subject":)",
                    message.receiver == anyone ? "null" : std::to_string(message.receiver.id));
    append_json_string(message.subject, text);
    message.append_payload(text += R"(,"payload":)");
    note(Track::Kind::message, {message.id, message.sender.id}, "",
         fmt::format(R"({},"due":{}}})", text, message.due));
  }

  void on_arrival(const MessageView& message, Fate fate) override {
    if (!is_collecting || fate != Fate::delivered) return;
    ReceivedMessage received{message.id, message.sender, std::string(message.subject), ""};
    message.append_payload(received.payload);
    deliveries.emplace(message.receiver, std::move(received));
  }

  void conclude() {
    for (const Metric& metric : sim().world().metrics.settled()) {
      std::visit([&](auto value) { note(Track::Kind::metric, {}, metric.name, value); },
                 metric.value);
    }
    is_collecting = false;
    for (auto& [kind, entries] : events) std::ranges::stable_sort(entries, {}, &Entry::place);
  }

 private:
  // Events and the state that they led to get one tick, 0, so that all are found together.
  void note(Track::Kind kind, std::array<std::int64_t, 2> key, std::string name,
            schema::Value value) {
    if (is_collecting) events[kind].push_back({0, key, std::move(name), std::move(value)});
  }

  void note_role(Address agent, Role role, bool taken) {
    if (!is_collecting) return;
    note(Track::Kind::role, {agent.id, taken ? 0 : 1}, role.name() + " in " + role.group().name(),
         taken ? "takes it" : "leaves it");
  }
};

Rerun::Rerun(const StoredRun& run, const Catalog& catalog, Clock::time_point deadline,
             bool collect_set_up)
    : run_(run),
      deadline_(deadline),
      experiment_(unwatched(run, catalog)),
      collector_(&trial_.sim.watch(EventCollector())) {
  collector_->is_collecting = collect_set_up;
  trial_.sim.use_threads(Workers::cores());
  trial_.set_up_silently();
  trial_.sim.start();
  collector_->conclude();
}

void Rerun::refuse(std::string_view why) const {
  throw std::runtime_error(fmt::format("this program does not reproduce {}: {}", run_.name(), why));
}

void Rerun::run_to(Tick tick) {
  while (sim().now() < tick) {
    if (Clock::now() > deadline_)
      throw std::runtime_error("it takes longer than --patience allows");
    if (!trial_.step(tick) && trial_.is_done(tick))
      refuse(fmt::format("it halts at tick {}", sim().now()));
  }
}

void Rerun::collect_step_to(Tick tick) {
  if (tick == 0) return;
  run_to(tick - 1);
  collector_->is_collecting = true;
  run_to(tick);
  collector_->conclude();
}

void Rerun::confirm() {
  for (schema::Rows stored = run_.archive().digests(run_.id()); stored.next();) {
    if (stored.integer(0) < sim().now()) continue;
    run_to(stored.integer(0));
    if (to_hex(sim().digest().hash) == stored.text(1)) return;
    refuse(fmt::format("it differs at tick {}", sim().now()));
  }
}

std::vector<Track> Rerun::tracks() const {
  using enum Track::Kind;
  std::set<Track> all{{message}, {birth}, {death}, {role}, {metric}};
  for (const AgentType* type : sim().world().population.types()) {
    for (const FieldInfo& info : type->fields) all.insert({field, "", std::string(info.name)});
  }
  for (const auto& feature : sim().world().environment.features()) {
    for (const auto& column : feature->columns()) {
      if (!column.is_key) all.insert({environment, feature->name(), column.name});
    }
  }
  return {all.begin(), all.end()};
}

std::vector<std::string> Rerun::keys(const Track& track) const {
  std::vector<std::string> names;
  for (const auto& column : sim().world().environment.find(track.source).columns()) {
    if (column.is_key) names.push_back(column.name);
  }
  return names;
}

Cursor Rerun::read(const Track& track) const {
  if (track.kind == Track::Kind::field) return read_field(track.column);
  if (track.kind == Track::Kind::environment) return read_feature(track);
  return [rest = std::span(collector_->events[track.kind])](Entry& entry) mutable {
    if (rest.empty()) return false;
    entry = rest.front();
    rest = rest.subspan(1);
    return true;
  };
}

Cursor Rerun::read_field(const std::string& name) const {
  const Population& population = sim().world().population;
  return [&population, name, rest = std::span(population.everyone()), run = AgentRun(),
          values = Column(), row = std::size_t{0}](Entry& entry) mutable {
    for (; row == values.size(); rest = rest.subspan(1)) {
      if (rest.empty()) return false;
      const Chunk& chunk = population.chunk(rest.front().slot);
      const auto field = std::ranges::find(chunk.type.fields, name, &FieldInfo::name);
      if (field == chunk.type.fields.end()) continue;
      run = rest.front();
      row = 0;
      values.clear();
      values.storage = storage_of(field->type);
      field->read(chunk.agent(run.slot), run, values);
    }
    entry.key = {run.address(row).id, 0};
    entry.value = value_at(values, row++);
    return true;
  };
}

Cursor Rerun::read_feature(const Track& track) const {
  const Feature& feature = sim().world().environment.find(track.source);
  const auto columns = feature.columns();
  const auto index =
      std::ranges::find(columns, track.column, &Feature::Attribute::name) - columns.begin();
  return [table = feature.table(), index, keys = std::min<std::size_t>(keys(track).size(), 2),
          row = std::size_t{0}](Entry& entry) mutable {
    if (row == table[index].size()) return false;
    for (std::size_t key = 0; key < keys; ++key) entry.key[key] = table[key].integers[row];
    entry.value = value_at(table[index], row++);
    return true;
  };
}

std::optional<std::vector<ReceivedMessage>> Rerun::received(Address agent, Tick /*tick*/) const {
  std::vector<ReceivedMessage> messages;
  for (auto [next, end] = collector_->deliveries.equal_range(agent); next != end; ++next)
    messages.push_back(next->second);
  return messages;
}

}  // namespace lockstep::detail
