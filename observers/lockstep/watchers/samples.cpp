// The `samples` watcher: a row for each agent of a role, with a column for each field.
#include <fmt/core.h>

#include <lockstep/watchers/role_fields.hpp>
#include <numeric>
#include <set>

namespace lockstep::detail {
namespace {

struct Params : RoleFieldsParams {
  std::string name;
  std::optional<std::int64_t> subset;

  static constexpr auto params = std::tuple_cat(
      RoleFieldsParams::params,
      lockstep::params(
          param("name", &Params::name, "The table is samples_<name>; by default the role's name"),
          param("subset", &Params::subset, "Follow only this many agents, chosen at random")
              .range(1)));
};

struct SampleNames : std::set<std::string> {};

class Samples : public Watcher {
 public:
  Samples(Watching& watching, const Params& params)
      : recorder_(watching.recorder),
        environment_(watching.sim().world().environment),
        fields_(add(RoleFields<FieldProbe>(watching, params))),
        name_("samples_" + (params.name.empty() ? fields_.role().name() : params.name)),
        subset_size_(params.subset.value_or(0)) {
    if (!watching.shared<SampleNames>().insert(name_).second) {
      throw InputError(fmt::format("two watchers record {}; give one another name", name_));
    }
    make_table();
  }

  void observe() {
    if (fields_.discover()) make_table();
    const Snapshot agents = subset_size_ > 0 ? subset() : fields_.runs();
    for (const AgentRun run : *agents) {
      note_type(sim().world().population.chunk(run.slot));
      std::vector<std::int64_t>& ids = table_->column(0).integers;
      ids.resize(ids.size() + run.count);
      std::iota(ids.end() - run.count, ids.end(), run.first.id);
      for (std::size_t column = 1; const FieldProbe& probe : fields_.probes()) {
        probe.read(run, table_->column(column++));
      }
      table_->end_rows(run.count);
    }
  }

 private:
  void note_type(const Chunk& chunk) {
    if (chunk.type_index >= noted_types_.size()) noted_types_.resize(chunk.type_index + 1);
    if (std::exchange(noted_types_[chunk.type_index], 1) != 0) return;
    for (const FieldProbe& probe : fields_.probes())
      recorder_.note_sampled(fmt::format("{}.{}", chunk.type.name, probe.field()));
  }

  void make_table() {
    std::vector<TableColumn> columns{{"agent", ValueType::address}};
    for (const FieldProbe& probe : fields_.probes())
      columns.push_back({probe.field(), probe.type()});
    table_ = &recorder_.table(name_, columns, schema::Destination::samples);
    note_spaces();
  }

  // Samples show a space if they have all of its fields.
  void note_spaces() {
    std::map<std::string, bool> is_whole;
    for (const SpaceField& field : environment_.fields()) {
      bool& whole = is_whole.try_emplace(field.space->name(), true).first->second;
      whole = whole && std::ranges::count(fields_.probes(), field.name, &FieldProbe::field) > 0;
    }
    for (const auto& [space, whole] : is_whole) {
      if (whole) recorder_.note_sampled("environment:" + space);
    }
  }

  Snapshot subset() {
    if (chosen_.empty()) choose();
    std::vector<AgentRun> runs;
    for (const Address agent : chosen_) {
      if (fields_.role().played_by(agent)) sim().world().population.extend(runs, agent);
    }
    return std::make_shared<const std::vector<AgentRun>>(std::move(runs));
  }

  // From a stream that is no agent's, so that the choice depends on the seed and the players alone.
  void choose() {
    const Snapshot players = fields_.runs();
    std::vector<Address> all;
    for (const AgentRun run : *players) {
      for (std::size_t i = 0; i < run.count; ++i) all.push_back(run.address(i));
    }
    Random(sim().seed(), std::numeric_limits<std::int64_t>::min()).shuffle(all);
    chosen_.assign(all.begin(), all.begin() + std::min(subset_size_, std::ssize(all)));
    std::ranges::sort(chosen_);
  }

  Recorder& recorder_;
  const Environment& environment_;
  RoleFields<FieldProbe>& fields_;
  std::string name_;
  std::ptrdiff_t subset_size_;
  std::vector<Address> chosen_;
  std::vector<std::uint8_t> noted_types_;
  Table* table_ = nullptr;
};

void attach(Watching& watching, const Params& params) { watching.watch(Samples(watching, params)); }

}  // namespace

WatcherType samples_watcher() {
  return {"samples", "Each agent's fields, in the view samples_<name>", attach};
}

}  // namespace lockstep::detail
