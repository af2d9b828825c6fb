// Frames of the agents that have an x and a y, and of the layers of patches.
#include <fmt/core.h>

#include <charconv>
#include <lockstep/analysis/report/parts.hpp>
#include <lockstep/values/numbers/random.hpp>
#include <set>

namespace lockstep::detail::page {
namespace {

constexpr std::int64_t most_frames = 101;
constexpr std::int64_t most_cells_read = 9'000'000;
constexpr std::int64_t most_values_shown = 600'000;
constexpr std::size_t most_fields = 8;
constexpr int most_patches_across = 100;

using Row = std::vector<schema::Value>;

// Six digits are finer than any screen.
Report shortened(const schema::Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return text->substr(0, 30);
  const auto* real = std::get_if<double>(&value);
  if (real == nullptr) return to_report(value);
  const std::string digits = fmt::format("{:.6g}", *real);
  double rounded = *real;
  std::from_chars(digits.data(), digits.data() + digits.size(), rounded);
  return rounded;
}

bool has(const Series& series, const char* column) {
  return std::ranges::count(series.columns, column) > 0;
}
bool is_layer(const Series& series) {
  return series.columns == std::vector<std::string>{"y", "x", "value"};
}
std::string title_of(const Series& series) { return series.name.substr(series.name.find('_') + 1); }
std::int64_t largest(const Series& series) {
  return std::ranges::max(series.rows | std::views::values);
}

// Agent, x, y, and the first further fields. Empty if it has no positions: other runs may have
// added x and y.
std::vector<std::string> columns_shown(const Series& series) {
  if (!has(series, "agent") || !has(series, "x") || !has(series, "y")) return {};
  std::vector<std::string> columns{"agent", "x", "y"};
  for (const std::string& column : series.columns) {
    if (std::ranges::count(columns, column) == 0 && columns.size() < most_fields + 3)
      columns.push_back(column);
  }
  for (schema::Rows rows = series.at(series.rows.rbegin()->first, columns); rows.next();) {
    if (!std::isnan(number_of(rows.value(1)))) return columns;
  }
  return {};
}

class PlaybackBuilder {
 public:
  PlaybackBuilder(const StoredRun& run, std::size_t sharers, std::optional<Address> followed)
      : followed_(followed),
        types_(run.archive().query("SELECT type FROM agents WHERE run = ? AND agent = ?",
                                   {run.id(), run.id()})) {
    for (const char* prefix : {"samples_", "environment_"}) {
      for (Series& series : series_of(run, prefix)) {
        if (is_layer(series) || !columns_shown(series).empty()) scene_.push_back(std::move(series));
      }
    }
    if (scene_.empty()) return;
    const auto parts = static_cast<std::int64_t>(sharers * scene_.size());
    cells_to_read_ = most_cells_read / parts;
    values_to_show_ = most_values_shown / parts;
  }

  Report describe() {
    Report part{{"crowds", Report::array()}, {"layers", Report::array()}};
    for (const Series& series : scene_)
      is_layer(series) ? part["layers"].push_back(layer(series))
                       : part["crowds"].push_back(crowd(series));
    part["notes"] = notes_;
    return part;
  }

 private:
  // Evenly spread, with the first and the last.
  std::vector<Tick> frames_of(const Series& series, std::int64_t most) {
    const std::int64_t readable = cells_to_read_ / (largest(series) * std::ssize(series.columns));
    const std::int64_t gaps = std::ssize(series.rows) - 1;
    const std::int64_t room =
        std::max<std::int64_t>(std::min({most, readable, most_frames}) - 1, 1);
    const std::int64_t stride = std::max<std::int64_t>((gaps + room - 1) / room, 1);
    std::vector<Tick> ticks;
    for (std::int64_t index = 0; const auto& [tick, rows] : series.rows) {
      if (index % stride == 0 || index == gaps) ticks.push_back(tick);
      ++index;
    }
    if (stride > 1)
      notes_.push_back(fmt::format("{}: thinned to {} of {} samples.", title_of(series),
                                   ticks.size(), series.rows.size()));
    return ticks;
  }

  Report crowd(const Series& series) {
    const std::vector<std::string> columns = columns_shown(series);
    const std::vector<Tick> ticks = frames_of(
        series,
        std::max<std::int64_t>(values_to_show_ / (largest(series) * std::ssize(columns)), 26));
    const std::int64_t room =
        std::max<std::int64_t>(values_to_show_ / std::ssize(ticks) / std::ssize(columns), 1);
    const std::int64_t stride = (largest(series) + room - 1) / room;
    if (stride > 1) {
      notes_.push_back(
          fmt::format("{}: thinned to one in {} of up to {} agents, and those with a field's "
                      "lowest or highest value.",
                      title_of(series), stride, largest(series)));
    }
    Report result{{"name", title_of(series)}, {"fields", columns}, {"types", Report::object()}};
    std::map<std::int64_t, std::string> types;
    for (const Tick tick : ticks) {
      Report agents = Report::array();
      for (const auto& [agent, row] : kept_rows(series.at(tick, columns), columns.size(), stride)) {
        Report& values = agents.emplace_back(Report::array());
        for (const schema::Value& value : row) values.push_back(shortened(value));
        if (!types.contains(agent)) types[agent] = type_of(series.run, agent);
      }
      result["frames"].push_back({{"tick", tick}, {"agents", std::move(agents)}});
    }
    std::map<std::string, std::vector<std::int64_t>> by_type;
    for (const auto& [agent, type] : types) by_type[type].push_back(agent);
    result["types"] = by_type.size() > 1 ? Report(by_type) : Report::object();
    return result;
  }

  std::map<std::int64_t, Row> kept_rows(schema::Rows rows, std::size_t width,
                                        std::int64_t stride) const {
    std::map<std::int64_t, Row> kept;
    std::vector<std::array<Row, 2>> extremes(width);
    for (Row row(width); rows.next();) {
      for (std::size_t column = 0; column < width; ++column) row[column] = rows.value(column);
      const std::int64_t agent = rows.integer(0);
      // Agents are chosen by a hash, because models often alternate kinds of agent by id.
      if (Random(agent).bits() % stride == 0 || followed_ == Address{agent})
        kept.emplace(agent, row);
      for (std::size_t column = 1; stride > 1 && column < width; ++column) {
        const double value = number_of(row[column]);
        auto& [low, high] = extremes[column];
        if (std::isnan(value)) continue;
        if (low.empty() || value < number_of(low[column])) low = row;
        if (high.empty() || value > number_of(high[column])) high = row;
      }
    }
    for (const Row& row : extremes | std::views::join) {
      if (!row.empty()) kept.emplace(std::get<std::int64_t>(row[0]), row);
    }
    return kept;
  }

  std::string type_of(const StoredRun& run, std::int64_t agent) {
    types_.restart({run.id(), agent});
    return types_.next() ? std::string(types_.text(0)) : "";
  }

  Report layer(const Series& series) {
    std::int64_t width = 0;
    for (schema::Rows rows = series.at(series.rows.begin()->first, {"y"});
         rows.next() && rows.integer(0) == 0;)
      ++width;
    width = std::max<std::int64_t>(width, 1);
    const std::int64_t height = largest(series) / width;
    const std::int64_t block = ((std::max(width, height) - 1) / most_patches_across) + 1;
    const std::int64_t across = ((width - 1) / block) + 1;
    const std::int64_t blocks = across * (((height - 1) / block) + 1);
    if (block > 1)
      notes_.push_back(fmt::format(
          "{0}: each square of {1} by {1} patches shows its value that is furthest from the mean.",
          title_of(series), block));

    Report result{
        {"name", title_of(series)}, {"width", width}, {"height", height}, {"block", block}};
    for (const Tick tick : frames_of(series, values_to_show_ / blocks)) {
      std::vector<std::array<schema::Value, 2>> ends(blocks);
      double sum = 0;
      for (schema::Rows rows = series.at(tick, series.columns); rows.next();) {
        auto& [low, high] =
            ends.at(((rows.integer(0) / block) * across) + (rows.integer(1) / block));
        const schema::Value value = rows.value(2);
        if (low.index() == 0 || number_of(value) < number_of(low)) low = value;
        if (high.index() == 0 || number_of(value) > number_of(high)) high = value;
        if (std::isfinite(number_of(value))) sum += number_of(value);
      }
      const double mean = sum / static_cast<double>(width * height);
      Report values = Report::array();
      for (const auto& [low, high] : ends)
        values.push_back(shortened(number_of(high) - mean > mean - number_of(low) ? high : low));
      result["frames"].push_back({{"tick", tick}, {"values", std::move(values)}});
    }
    return result;
  }

  std::optional<Address> followed_;
  schema::Rows types_;
  std::vector<Series> scene_;
  std::int64_t cells_to_read_ = 0;
  std::int64_t values_to_show_ = 0;
  std::vector<std::string> notes_;
};

}  // namespace

Report playback(const StoredRun& run, std::size_t sharers, std::optional<Address> followed) {
  return PlaybackBuilder(run, sharers, followed).describe();
}

}  // namespace lockstep::detail::page
