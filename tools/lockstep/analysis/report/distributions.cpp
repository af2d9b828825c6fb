// Histograms of the sampled fields at each run's last sample, with the same bins for all runs.
#include <fmt/core.h>

#include <lockstep/analysis/report/parts.hpp>

namespace lockstep::detail::page {
namespace {

constexpr std::size_t most_bins = 24;

struct Sample {
  Tick tick = 0;
  std::vector<double> numbers;
  std::map<std::string, std::int64_t> texts;
};

using ByRun = std::map<std::size_t, Sample>;

void count_numbers(const ByRun& samples, Report& chart) {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  bool whole = true;
  for (const auto& [run, sample] : samples) {
    for (const double value : sample.numbers) {
      low = std::min(low, value);
      high = std::max(high, value);
      whole = whole && value == std::floor(value);
    }
  }
  const double share = (high / most_bins) - (low / most_bins);
  const double width = whole ? std::floor(share) + 1 : share > 0 ? share : 1;
  const auto bin_of = [&](double value) {
    return std::min(static_cast<std::size_t>(((value / 2) - (low / 2)) / (width / 2)),
                    most_bins - 1);
  };
  chart.update({{"start", low}, {"width", width}, {"whole", whole}});
  for (const auto& [run, sample] : samples) {
    std::vector<std::int64_t> counts(bin_of(high) + 1);
    for (const double value : sample.numbers) ++counts[bin_of(value)];
    chart["runs"].push_back({{"run", run}, {"tick", sample.tick}, {"counts", counts}});
  }
}

void count_texts(const ByRun& samples, Report& chart) {
  std::map<std::string, std::int64_t> totals;
  for (const auto& [run, sample] : samples) {
    for (const auto& [text, count] : sample.texts) totals[text] += count;
  }
  std::vector<std::string> labels;
  labels.reserve(totals.size());
  for (const auto& [text, count] : totals) labels.push_back(text);
  std::ranges::stable_sort(labels, std::greater(),
                           [&](const std::string& text) { return totals.at(text); });
  const std::size_t named = std::min(labels.size(), most_bins / 2);
  for (const auto& [run, sample] : samples) {
    std::vector<std::int64_t> counts(std::min(labels.size(), named + 1));
    for (std::size_t rank = 0; rank < labels.size(); ++rank) {
      if (sample.texts.contains(labels[rank]))
        counts[std::min(rank, named)] += sample.texts.at(labels[rank]);
    }
    chart["runs"].push_back({{"run", run}, {"tick", sample.tick}, {"counts", counts}});
  }
  if (labels.size() > named) labels[named] = fmt::format("({} others)", labels.size() - named);
  labels.resize(std::min(labels.size(), named + 1));
  chart["labels"] = labels;
}

}  // namespace

Report distributions(const std::deque<StoredRun>& runs) {
  constexpr std::string_view prefix = "samples_";
  std::map<std::string, ByRun> fields;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    for (const Series& series : series_of(runs[run], prefix)) {
      const Tick tick = series.rows.rbegin()->first;
      std::vector<Sample> samples(series.columns.size(), Sample{tick, {}, {}});
      for (schema::Rows rows = series.at(tick, series.columns); rows.next();) {
        for (std::size_t column = 1; column < samples.size(); ++column) {
          const schema::Value value = rows.value(column);
          if (const auto* text = std::get_if<std::string>(&value))
            ++samples[column].texts[text->substr(0, 60)];
          if (std::isfinite(number_of(value))) samples[column].numbers.push_back(number_of(value));
        }
      }
      for (std::size_t column = 1; column < samples.size(); ++column) {
        if (samples[column].numbers.empty() && samples[column].texts.empty()) continue;
        fields[series.name.substr(prefix.size()) + '.' + series.columns[column]][run] =
            std::move(samples[column]);
      }
    }
  }
  Report charts = Report::array();
  for (const auto& [name, samples] : fields) {
    Report chart{{"name", name}};
    (samples.begin()->second.numbers.empty() ? count_texts : count_numbers)(samples, chart);
    charts.push_back(std::move(chart));
  }
  return charts;
}

}  // namespace lockstep::detail::page
