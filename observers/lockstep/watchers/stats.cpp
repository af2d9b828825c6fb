// The `stats` watcher: statistics of a role's numeric fields, as metrics.
#include <fmt/core.h>

#include <lockstep/watchers/role_fields.hpp>

namespace lockstep {
namespace {

struct Params : RoleFieldsParams {
  std::string name;
  std::vector<double> quantiles;
  std::string by;

  static constexpr auto params = std::tuple_cat(
      RoleFieldsParams::params,
      lockstep::params(
          param("name", &Params::name, "What the metrics' names start with; by default the role"),
          param("quantiles", &Params::quantiles, "Also these quantiles: 0.5 gives .q50")
              .range(0, 1),
          param("by", &Params::by, "Also for each value of this field, as role[field=value]")));
};

// Watchers may overlap, as two of one role do in its count. Each metric is still stored once a
// tick.
struct Ledger {
  std::map<std::string, Tick> last_stored;
  std::map<std::string, Role> prefixes;
};

using Entry = std::pair<const std::string, Tick>;

// The metrics of one set of agents, named once so that a tick builds no strings.
struct Section {
  std::string prefix;
  Entry* count = nullptr;
  std::vector<std::vector<Entry*>> fields{};  // The statistics below, then the quantiles.
  std::vector<std::size_t> rows{};            // Of a split: its agents among the role's.
};

constexpr std::array statistics{"min", "max", "mean", "sd", "sum", "nans"};

std::string default_prefix(const Simulation& sim, Role role) {
  const auto namesakes =
      std::ranges::count(sim.organisation().named_roles(), role.name(), &Role::name);
  return namesakes > 1 ? fmt::format("{}.{}", role.group().name(), role.name()) : role.name();
}

class Stats : public Watcher {
 public:
  Stats(Watching& watching, const Params& params)
      : recorder_(watching.recorder),
        ledger_(watching.shared<Ledger>()),
        fields_(add(RoleFields<NumericProbe>(watching, params))),
        quantiles_(params.quantiles),
        whole_{params.name.empty() ? default_prefix(watching.sim(), fields_.role()) : params.name} {
    if (ledger_.prefixes.emplace(whole_.prefix, fields_.role()).first->second != fields_.role()) {
      throw InputError(fmt::format("two roles would share the name '{}'", whole_.prefix));
    }
    if (params.by.empty()) return;
    by_ = &add(FieldProbe(fields_.role(), params.by));
    if (by_->type() == ValueType::real || by_->type() == ValueType::list) {
      throw InputError(fmt::format("cannot split by '{}', which is of type {}", params.by,
                                   name_of(by_->type())));
    }
  }

  void observe() {
    fields_.discover();
    store_count(whole_, fields_.size());
    for (std::size_t field = 0; const NumericProbe& probe : fields_.probes()) {
      probe.read_numbers(numbers_);
      store_statistics(whole_, field++);
    }
    if (by_ != nullptr) observe_splits();
  }

 private:
  void observe_splits() {
    // A value that has gone keeps its section, so that its count falls to 0.
    for (auto& [key, section] : splits_) section.rows.clear();
    const Column keys = by_->values();
    const bool boolean = by_->type() == ValueType::boolean;
    std::string key;
    for (std::size_t row = 0; row < keys.size(); ++row) {
      if (keys.is_null(row)) continue;
      key.clear();
      if (keys.storage == Storage::text) {
        key = keys.text_at(row);
      } else if (boolean) {
        append_json(keys.integers[row] != 0, key);
      } else {
        append_json(keys.integers[row], key);
      }
      split(key).rows.push_back(row);
    }

    for (auto& [value, section] : splits_) store_count(section, section.rows.size());
    for (std::size_t field = 0; field < fields_.probes().size(); ++field) {
      const Column values = fields_.probes()[field].values();
      for (auto& [value, section] : splits_) {
        numbers_.clear();
        for (const std::size_t row : section.rows) {
          if (!values.is_null(row)) numbers_.add(values.reals[row]);
        }
        store_statistics(section, field);
      }
    }
  }

  Section& split(const std::string& key) {
    const auto [section, added] = splits_.try_emplace(key);
    if (!added) return section->second;
    if (splits_.size() > 10'000) {
      throw InputError(
          fmt::format("cannot split by '{}': it has over 10,000 values", by_->field()));
    }
    section->second.prefix = fmt::format("{}[{}={}]", whole_.prefix, by_->field(), key);
    return section->second;
  }

  void store_count(Section& section, std::size_t count) {
    if (section.count == nullptr) section.count = entry(section.prefix + ".count");
    store(section.count, static_cast<std::int64_t>(count));
  }

  void store_statistics(Section& section, std::size_t field) {
    if (field == section.fields.size()) name_statistics(section, fields_.probes()[field].field());
    auto next = section.fields[field].begin();
    const Summary summary = summarise(numbers_.reals);
    for (const double value : {summary.min, summary.max, summary.mean, summary.sd, summary.sum}) {
      store(*next++, value);
    }
    if (summary.nans > 0) store(*next, static_cast<std::int64_t>(summary.nans));
    for (const double probability : quantiles_)
      store(*++next, quantile(numbers_.reals, probability));
  }

  void name_statistics(Section& section, const std::string& field) {
    std::vector<Entry*>& entries = section.fields.emplace_back();
    for (const char* statistic : statistics) {
      entries.push_back(entry(fmt::format("{}.{}.{}", section.prefix, field, statistic)));
    }
    for (const double probability : quantiles_) {
      entries.push_back(
          entry(fmt::format("{}.{}.q{:.12g}", section.prefix, field, probability * 100)));
    }
  }

  Entry* entry(std::string name) {
    return &*ledger_.last_stored.emplace(std::move(name), -1).first;
  }

  void store(Entry* entry, auto value) {
    const Tick now = sim().now();
    if (std::exchange(entry->second, now) != now) recorder_.metric(now, entry->first, value);
  }

  Recorder& recorder_;
  Ledger& ledger_;
  RoleFields<NumericProbe>& fields_;
  std::vector<double> quantiles_;
  FieldProbe* by_ = nullptr;
  Section whole_;
  std::map<std::string, Section> splits_;
  Column numbers_{Storage::reals};
};

void attach(Watching& watching, const Params& params) { watching.watch(Stats(watching, params)); }

}  // namespace

WatcherType stats_watcher() {
  return {"stats", "A role's count, and min, max, mean, sd and sum of fields, in metrics", attach};
}

}  // namespace lockstep
