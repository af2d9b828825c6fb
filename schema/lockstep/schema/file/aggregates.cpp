#include <sqlite3.h>

#include <array>
#include <lockstep/schema/file/aggregates.hpp>
#include <stdexcept>

namespace lockstep::detail::schema {
namespace {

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

void add_row(sqlite3_context* context, int count, sqlite3_value** arguments) {
  guarded(context, [&] {
    std::array<double, 2> numbers{};
    for (int i = 0; i < count; ++i) {
      const int type = sqlite3_value_numeric_type(arguments[i]);
      if (type == SQLITE_NULL) return;
      if (type != SQLITE_INTEGER && type != SQLITE_FLOAT)
        throw std::invalid_argument("a statistic needs numbers, and was given text");
      numbers.at(i) = sqlite3_value_double(arguments[i]);
    }
    auto** state = static_cast<Accumulator**>(sqlite3_aggregate_context(context, sizeof(void*)));
    if (state == nullptr) throw std::bad_alloc();
    if (*state == nullptr)
      *state = static_cast<const Aggregate*>(sqlite3_user_data(context))->start().release();
    (*state)->add(std::span(numbers).first(count));
  });
}

void give_result(sqlite3_context* context) {
  auto** held = static_cast<Accumulator**>(sqlite3_aggregate_context(context, 0));
  const std::unique_ptr<Accumulator> state(held != nullptr ? *held : nullptr);
  if (state) guarded(context, [&] { sqlite3_result_double(context, state->result()); });
}

}  // namespace

void add_aggregate(sqlite3* db, const Aggregate& aggregate) {
  sqlite3_create_function_v2(db, aggregate.name, aggregate.arguments,
                             SQLITE_UTF8 | SQLITE_DETERMINISTIC, new Aggregate(aggregate), nullptr,
                             add_row, give_result,
                             [](void* copy) { delete static_cast<Aggregate*>(copy); });
}

}  // namespace lockstep::detail::schema
