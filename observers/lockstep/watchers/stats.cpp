// The `stats` watcher: statistics of a role's numeric fields, or of a feature's, as metrics.
#include <fmt/core.h>

#include <lockstep/watchers/role_fields.hpp>
#include <lockstep/watchers/statistics_sheet.hpp>

namespace lockstep::detail {
namespace {

struct Params : RoleFieldsParams {
  std::string name;
  std::vector<double> quantiles;
  std::string by;
  std::string environment;

  static constexpr auto params = std::tuple_cat(
      RoleFieldsParams::params,
      lockstep::params(
          param("name", &Params::name, "What the metrics' names start with; by default the role"),
          param("quantiles", &Params::quantiles, "Also these quantiles: 0.5 gives .q50")
              .range(0, 1),
          param("by", &Params::by, "Also for each value of this field, as role[field=value]"),
          param("environment", &Params::environment, "A layer or space, in place of a role")));
};

using Measured = std::variant<Role, const Feature*>;
struct Prefixes : std::map<std::string, Measured> {};

StatisticsSheet sheet_for(Watching& watching, const Params& params, Measured measured,
                          const std::string& default_prefix) {
  const std::string& prefix = params.name.empty() ? default_prefix : params.name;
  if (watching.shared<Prefixes>().emplace(prefix, measured).first->second != measured) {
    throw InputError(fmt::format("two roles would share the name '{}'", prefix));
  }
  return {watching,
          prefix,
          params.quantiles,
          {prefix == default_prefix ? "" : default_prefix, watching.schedule.to}};
}

class Stats : public Watcher {
 public:
  Stats(Watching& watching, const Params& params)
      : fields_(add(RoleFields<NumericProbe>(watching, params))),
        whole_(sheet_for(watching, params, fields_.role(),
                         metric_prefix(watching.sim(), fields_.role()))) {
    if (params.by.empty()) return;
    by_ = &add(FieldProbe(fields_.role(), params.by));
    if (by_->type() == ValueType::real || by_->type() == ValueType::list) {
      throw InputError(fmt::format("cannot split by '{}', which is of type {}", params.by,
                                   name_of(by_->type())));
    }
  }

  void observe() {
    fields_.discover();
    whole_.store_count(fields_.size());
    for (std::size_t field = 0; const NumericProbe& probe : fields_.probes()) {
      probe.read_numbers(numbers_);
      whole_.store_field(field++, probe.field(), numbers_.reals);
    }
    if (by_ != nullptr) observe_splits();
  }

 private:
  struct Split {
    StatisticsSheet sheet;
    std::vector<std::size_t> rows{};  // Its agents among the role's.
  };

  void observe_splits() {
    // A value that has gone keeps its split, so that its count falls to 0.
    for (auto& [key, split] : splits_) split.rows.clear();
    // Left out, a count of none would be missing from the means over runs.
    for (const std::string& choice : by_->choices()) split_for(choice);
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
      split_for(key).rows.push_back(row);
    }

    for (auto& [value, split] : splits_) split.sheet.store_count(split.rows.size());
    for (std::size_t field = 0; const NumericProbe& probe : fields_.probes()) {
      const Column values = probe.values();
      for (auto& [value, split] : splits_) {
        numbers_.clear();
        for (const std::size_t row : split.rows) {
          if (!values.is_null(row)) numbers_.add(values.reals[row]);
        }
        split.sheet.store_field(field, probe.field(), numbers_.reals);
      }
      ++field;
    }
  }

  Split& split_for(const std::string& key) {
    if (const auto known = splits_.find(key); known != splits_.end()) return known->second;
    if (splits_.size() == 10'000) {
      throw InputError(
          fmt::format("cannot split by '{}': it has over 10,000 values", by_->field()));
    }
    const std::string prefix = fmt::format("{}[{}={}]", whole_.prefix(), by_->field(), key);
    return splits_.emplace(key, Split{whole_.renamed(prefix)}).first->second;
  }

  RoleFields<NumericProbe>& fields_;
  FieldProbe* by_ = nullptr;
  StatisticsSheet whole_;
  std::map<std::string, Split> splits_;
  Column numbers_{Storage::reals};
};

class FeatureStats : public Watcher {
 public:
  FeatureStats(Watching& watching, const Params& params)
      : feature_(watching.sim().world().environment.find(params.environment)),
        sheet_(sheet_for(watching, params, &feature_, feature_.name())),
        columns_(feature_.columns()),
        table_(feature_.table()) {
    if (!params.group.empty() || !params.role.empty() || !params.by.empty() || params.fields) {
      throw InputError("'environment' does not go with 'group', 'role', 'fields' or 'by'");
    }
  }

  void observe() {
    std::ranges::for_each(table_, &Column::clear);
    feature_.read(table_);
    sheet_.store_count(table_.empty() ? 0 : table_[0].size());
    for (std::size_t index = 0, field = 0; index < table_.size(); ++index) {
      Column& column = table_[index];
      if (columns_[index].is_key || column.storage == Storage::text) continue;
      if (column.storage == Storage::integers) {
        column.reals.assign(column.integers.begin(), column.integers.end());
      }
      column.remove_nulls();
      sheet_.store_field(field++, columns_[index].name, column.reals);
    }
  }

 private:
  const Feature& feature_;
  StatisticsSheet sheet_;
  std::vector<Feature::Attribute> columns_;
  std::vector<Column> table_;
};

void attach(Watching& watching, const Params& params) {
  if (params.environment.empty()) {
    watching.watch(Stats(watching, params));
  } else {
    watching.watch(FeatureStats(watching, params));
  }
}

}  // namespace

std::string metric_prefix(const Simulation& sim, Role role) {
  return sim.world().organisation.is_ambiguous(role)
             ? fmt::format("{}.{}", role.group().name(), role.name())
             : role.name();
}

WatcherType stats_watcher() {
  return {"stats", "A role's count, and min, max, mean, sd and sum of fields, in metrics", attach};
}

}  // namespace lockstep::detail
