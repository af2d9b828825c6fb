#include <algorithm>
#include <cmath>
#include <lockstep/analysis/statistics/sql_aggregates.hpp>
#include <lockstep/values/numbers/summary.hpp>

namespace lockstep::detail {
namespace {

// Welford's running sums, which do not cancel. With one argument, x and y are the same.
struct MomentSums : schema::Accumulator {
  void add(std::span<const double> values) final {
    const double dx = values.front() - mean_x;
    const double dy = values.back() - mean_y;
    mean_x += dx / ++count;
    mean_y += dy / count;
    xx += dx * (values.front() - mean_x);
    yy += dy * (values.back() - mean_y);
    xy += dx * (values.back() - mean_y);
  }

  double count = 0, mean_x = 0, mean_y = 0, xx = 0, yy = 0, xy = 0;
};

struct SqlVariance : MomentSums {
  double result() override { return count < 2 ? std::nan("") : xx / (count - 1); }
};

struct SqlDeviation : SqlVariance {
  double result() override { return std::sqrt(SqlVariance::result()); }
};

struct SqlCorrelation : MomentSums {
  double result() override {
    return xx > 0 && yy > 0 ? std::clamp(xy / std::sqrt(xx) / std::sqrt(yy), -1.0, 1.0)
                            : std::nan("");
  }
};

// Without a second argument, it is the median.
struct SqlQuantile : schema::Accumulator {
  void add(std::span<const double> arguments) override {
    const double wanted = arguments.size() > 1 ? arguments[1] : 0.5;
    if (wanted < 0 || wanted > 1 || (!values.empty() && wanted != probability)) {
      throw std::invalid_argument("quantile needs one probability from 0 to 1");
    }
    probability = wanted;
    values.push_back(arguments[0]);
  }

  double result() override { return quantile(values, probability); }

  std::vector<double> values;
  double probability = 0;
};

template <class T>
std::unique_ptr<schema::Accumulator> new_accumulator() {
  return std::make_unique<T>();
}

}  // namespace

schema::Archive open_with_statistics(const std::filesystem::path& file) {
  schema::Archive archive(file);
  archive.define({"variance", 1, new_accumulator<SqlVariance>});
  archive.define({"sd", 1, new_accumulator<SqlDeviation>});
  archive.define({"correlation", 2, new_accumulator<SqlCorrelation>});
  archive.define({"median", 1, new_accumulator<SqlQuantile>});
  archive.define({"quantile", 2, new_accumulator<SqlQuantile>});
  return archive;
}

}  // namespace lockstep::detail
