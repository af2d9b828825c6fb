#include <sqlite3.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <lockstep/schema/file/functions.hpp>
#include <memory>
#include <span>
#include <stdexcept>
#include <vector>

namespace lockstep::schema {
namespace {

constexpr double no_value = std::numeric_limits<double>::quiet_NaN();  // SQLite makes it NULL.

// Welford's running sums, which do not cancel.
struct Moments {
  void add(std::span<const double> values) {
    const double dx = values.front() - mean_x;
    const double dy = values.back() - mean_y;
    mean_x += dx / ++count;
    mean_y += dy / count;
    xx += dx * (values.front() - mean_x);
    yy += dy * (values.back() - mean_y);
    xy += dx * (values.back() - mean_y);
  }

  double variance() { return count < 2 ? no_value : xx / (count - 1); }
  double sd() { return std::sqrt(variance()); }
  double correlation() {
    return xx > 0 && yy > 0 ? std::clamp(xy / std::sqrt(xx) / std::sqrt(yy), -1.0, 1.0) : no_value;
  }

  double count = 0, mean_x = 0, mean_y = 0, xx = 0, yy = 0, xy = 0;
};

struct Order {
  void add(std::span<const double> arguments) {
    const double wanted = arguments.size() > 1 ? arguments[1] : 0.5;
    if (wanted < 0 || wanted > 1 || (!values.empty() && wanted != probability)) {
      throw std::invalid_argument("quantile needs one probability from 0 to 1");
    }
    probability = wanted;
    values.push_back(arguments[0]);
  }

  // Interpolates, as R and NumPy do by default.
  double quantile() {
    if (values.empty()) return no_value;
    double whole = 0;
    const double share = std::modf(probability * static_cast<double>(values.size() - 1), &whole);
    const auto low = values.begin() + static_cast<std::ptrdiff_t>(whole);
    std::ranges::nth_element(values, low);
    const double high = share == 0 ? *low : *std::min_element(low + 1, values.end());
    return high == *low ? high : ((1 - share) * *low) + (share * high);
  }

  std::vector<double> values;
  double probability = 0;
};

// An exception must not pass through SQLite.
void guarded(sqlite3_context* context, auto work) {
  try {
    work();
  } catch (const std::bad_alloc&) {
    sqlite3_result_error_nomem(context);
  } catch (const std::exception& error) {
    sqlite3_result_error(context, error.what(), -1);
  }
}

template <class State>
void step(sqlite3_context* context, int count, sqlite3_value** arguments) {
  guarded(context, [&] {
    std::array<double, 2> numbers{};
    for (int i = 0; i < count; ++i) {
      const int type = sqlite3_value_numeric_type(arguments[i]);
      if (type == SQLITE_NULL) return;
      if (type != SQLITE_INTEGER && type != SQLITE_FLOAT)
        throw std::invalid_argument("a statistic needs numbers, and was given text");
      numbers.at(i) = sqlite3_value_double(arguments[i]);
    }
    auto** state = static_cast<State**>(sqlite3_aggregate_context(context, sizeof(void*)));
    if (state == nullptr) throw std::bad_alloc();
    if (*state == nullptr) *state = new State;
    (*state)->add(std::span(numbers).first(count));
  });
}

template <class State, double (State::*result)()>
void add_aggregate(sqlite3* db, const char* name, int arguments) {
  const auto finish = [](sqlite3_context* context) {
    auto** held = static_cast<State**>(sqlite3_aggregate_context(context, 0));
    const std::unique_ptr<State> state(held != nullptr ? *held : nullptr);
    if (state) sqlite3_result_double(context, (*state.*result)());
  };
  sqlite3_create_function(db, name, arguments, SQLITE_UTF8 | SQLITE_DETERMINISTIC, nullptr, nullptr,
                          step<State>, finish);
}

}  // namespace

void add_functions(sqlite3* db) {
  add_aggregate<Moments, &Moments::variance>(db, "variance", 1);
  add_aggregate<Moments, &Moments::sd>(db, "sd", 1);
  add_aggregate<Moments, &Moments::correlation>(db, "correlation", 2);
  add_aggregate<Order, &Order::quantile>(db, "median", 1);
  add_aggregate<Order, &Order::quantile>(db, "quantile", 2);
}

}  // namespace lockstep::schema
