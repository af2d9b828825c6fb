#include <fmt/format.h>

#include <lockstep/kernel.hpp>
#include <lockstep/recorder/recorder.hpp>
#include <lockstep/schema/values/text.hpp>

namespace lockstep {
namespace {

using Author = detail::MetricRegistry::Author;

constexpr auto builtin = detail::schema::Destination::builtin_series;

detail::schema::SqlType sql_type_of(ValueType type) {
  if (detail::storage_of(type) == detail::Storage::text) return detail::schema::SqlType::text;
  return detail::storage_of(type) == detail::Storage::reals ? detail::schema::SqlType::real
                                                            : detail::schema::SqlType::integer;
}

}  // namespace

Recorder::Recorder(Simulation& sim, detail::DigestPlan digests, Clock::time_point started,
                   Tick resumed_at)
    : sim_(sim),
      digest_plan_(digests),
      started_(started),
      resumed_at_(resumed_at),
      metrics_(table(
          "metrics",
          {{"name", ValueType::text}, {"value", ValueType::integer}, {"value", ValueType::real}},
          builtin)),
      fingerprints_(table("fingerprints",
                          {{"digest", ValueType::text},
                           {"parts", ValueType::text},
                           {"history", ValueType::integer}},
                          builtin)) {}

Table& Recorder::table(std::string name, const std::vector<detail::TableColumn>& columns,
                       detail::schema::Destination destination) {
  if (destination == detail::schema::Destination::series ||
      destination == detail::schema::Destination::samples) {
    const std::string& taken =
        series_names_.try_emplace(detail::schema::folded(name), name).first->second;
    if (taken != name)
      throw InputError(fmt::format("SQL cannot tell the tables {} and {} apart", taken, name));
  }
  detail::schema::TableLayout layout{std::move(name), {}, destination};
  for (const detail::TableColumn& column : columns) {
    layout.columns.push_back({column.name, sql_type_of(column.type)});
  }
  return tables_.emplace_back(*this, std::move(layout));
}

std::set<std::string> Recorder::series_names() const {
  const auto names = series_names_ | std::views::values;
  return {names.begin(), names.end()};
}

void Recorder::metric(Tick tick, std::string_view name, std::int64_t value) {
  metric(tick, metric_registry_.find_or_add(name, Author::other_watcher, watchers_measure_), value);
}

void Recorder::metric(Tick tick, std::string_view name, double value) {
  metric(tick, metric_registry_.find_or_add(name, Author::other_watcher, watchers_measure_), value);
}

void Recorder::metric(Tick tick, detail::MetricRegistry::NamedEntry& named,
                      detail::Metric::Value value) {
  if (tick < 0 || tick > sim_.now()) {
    throw std::out_of_range(fmt::format("the metric '{}' cannot be stored for tick {} at tick {}",
                                        named.first, tick, sim_.now()));
  }
  named.second.tick = tick;
  named.second.value = value;
  const auto* integer = std::get_if<std::int64_t>(&value);
  integer != nullptr ? metrics_.fill(named.first, *integer, std::nullopt)
                     : metrics_.fill(named.first, std::nullopt, std::get<double>(value));
  metrics_.end_rows(1, tick);
}

void Recorder::store_model_metrics(std::span<const detail::Metric> metrics) {
  for (const detail::Metric& reported : metrics)
    metric(reported.tick, metric_registry_.find_or_add(reported.name, Author::model, {}),
           reported.value);
}

detail::schema::NamedValues Recorder::final_metrics() const {
  detail::schema::NamedValues values;
  for (const auto& [name, entry] : metric_registry_.entries()) {
    if (entry.value)
      std::visit([&, &name = name](auto value) { values.emplace_back(name, value); }, *entry.value);
  }
  return values;
}

void Recorder::store_final_metrics() {
  Table& finals = table("final_metrics",
                        {{"name", ValueType::text},
                         {"tick", ValueType::integer},
                         {"value", ValueType::integer},
                         {"value", ValueType::real}},
                        detail::schema::Destination::events);
  Table& measures = table(
      "measures",
      {{"name", ValueType::text}, {"watcher", ValueType::text}, {"until", ValueType::integer}},
      detail::schema::Destination::events);
  for (const auto& [name, entry] : metric_registry_.entries()) {
    if (!entry.value) continue;
    const auto* integer = std::get_if<std::int64_t>(&*entry.value);
    integer != nullptr ? finals.add(name, entry.tick, *integer, std::nullopt)
                       : finals.add(name, entry.tick, std::nullopt, std::get<double>(*entry.value));
    const auto& [watcher, until] = entry.measure;
    if (!watcher.empty() || until != never)
      measures.add(name, watcher, until == never ? std::nullopt : std::optional(until));
  }
}

void Recorder::store_sampled_parts() {
  if (sampled_.empty()) return;
  Table& parts = table("sampled", {{"part", ValueType::text}}, detail::schema::Destination::events);
  for (const std::string& part : sampled_) parts.add(part);
}

std::vector<const detail::schema::TableLayout*> Recorder::layouts() const {
  std::vector<const detail::schema::TableLayout*> layouts;
  layouts.reserve(tables_.size());
  for (const Table& table : tables_) layouts.push_back(&table.layout_);
  return layouts;
}

void Recorder::end_tick() {
  store_model_metrics(sim_.world().metrics.settled());
  const Tick now = sim_.now();
  const bool keep = digest_plan_.every > 0 && now >= next_digest_;
  if (keep) next_digest_ = digest_plan_.next_after(now);
  const bool commit = writer_ != nullptr && writer_->wants_commit();
  const detail::Digest digest = keep || commit ? sim_.digest() : detail::Digest();
  history_.add(sim_, digest_plan_, keep ? &digest : nullptr);
  if (keep || commit) note(digest);
  if (keep) keep_digest();
  store_new_files();
  keep_rows();
  whole_tick_ = now;
  if (commit) ship(false, true);
}

void Recorder::store_new_files() {
  if (stored_files_.size() == sim_.world().files.all().size()) return;
  if (files_ == nullptr) {
    files_ = &table(
        "files",
        {{"path", ValueType::text}, {"digest", ValueType::text}, {"content", ValueType::text}},
        detail::schema::Destination::events);
  }
  for (const auto& [path, content] : sim_.world().files.all()) {
    if (stored_files_.insert(path).second)
      files_->add(detail::schema::readable(path), detail::to_hex(detail::hash_text(content)),
                  content);
  }
}

void Recorder::note(const detail::Digest& digest) {
  digested_.tick = sim_.now();
  digested_.digest = detail::to_hex(digest.hash);
  digested_.parts = detail::parts_as_json(digest);
}

void Recorder::keep_digest() {
  if (std::exchange(kept_digest_tick_, digested_.tick) == digested_.tick) return;
  fingerprints_.add(digested_.digest, digested_.parts, history_.hash());
}

void Recorder::keep_rows() {
  for (Table& table : tables_) table.batch_.whole_rows = table.batch_.rows;
  tick_ended_ = true;
}

void Recorder::ship(bool tick_failed, bool commit) {
  if (writer_ == nullptr) return;
  detail::WriteRequest& request = writer_->next_request();
  for (std::size_t i = 0; i < tables_.size(); ++i) {
    if (i == request.batches.size()) request.batches.emplace_back(tables_[i].layout_);
    std::swap(request.batches[i], tables_[i].batch_);
  }
  request.actions = {.tick_ended = std::exchange(tick_ended_, false),
                     .tick_failed = tick_failed,
                     .commit = commit ? std::optional(digested_) : std::nullopt,
                     .last_whole_tick = whole_tick_,
                     .seconds = detail::seconds_since(started_),
                     .experiment = commit ? std::exchange(amendment_, {}) : ""};
  writer_->send();
}

void Recorder::discard_tick() {
  for (Table& table : tables_) table.batch_.truncate(table.batch_.whole_rows);
  ship(true);
}

void Recorder::take_digest() {
  if (!has_digest()) note(sim_.digest());
}

void Recorder::set_digest(const std::optional<detail::Digest>& digest) {
  digested_ = {whole_tick_};
  if (digest) note(*digest);
}

void Recorder::commit() {
  take_digest();
  ship(false, true);
}

void Recorder::commit_last_rows() {
  if (digest_plan_.every > 0 && !digested_.digest.empty()) keep_digest();
  store_sampled_parts();
  store_new_files();  // Also those of a failed tick, so that a replay can fail in the same way.
  keep_rows();
  ship(false, true);
}

}  // namespace lockstep
