// Where a watcher puts its rows. Each row gets the run and the present tick by itself.
#pragma once

#include <lockstep/core/identity.hpp>
#include <lockstep/recorder/write_request.hpp>
#include <optional>

namespace lockstep {

class Recorder;

namespace detail {

struct TableColumn {
  std::string name;
  ValueType type;
};

}  // namespace detail

class Table {
 public:
  Table(Recorder& recorder, detail::schema::TableLayout layout);
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;

  /// One row: a value of its own type for each column, or an empty optional for NULL.
  template <class... Values>
  void add(const Values&... values) {
    fill(values...);
    end_rows(1);
  }

  /// For many rows at once: append to each column, then say how many rows that made.
  Column& column(std::size_t index) { return batch_.columns[index]; }
  std::span<Column> columns() { return batch_.columns; }
  void end_rows(std::size_t count);

 private:
  friend class Recorder;

  template <class... Values>
  void fill(const Values&... values) {
    if (sizeof...(values) != batch_.columns.size()) refuse_width(sizeof...(values));
    std::size_t index = 0;
    (put(index++, values), ...);
  }

  template <class T>
  void put(std::size_t index, const T& value) {
    if constexpr (std::same_as<T, std::nullopt_t>) {
      column(index).add_nulls(1);
    } else if constexpr (requires { value.has_value(); }) {
      value ? put(index, *value) : put(index, std::nullopt);
    } else {
      if constexpr (std::integral<T> && sizeof(T) < sizeof(double)) {  // A double holds it exactly.
        if (column(index).storage == detail::Storage::reals)
          return column(index).add(static_cast<double>(value));
      }
      if (column(index).storage != detail::storage_of(detail::value_type_of<T>())) {
        refuse_type(index, detail::value_type_of<T>());
      }
      column(index).add(value);
    }
  }

  void end_rows(std::size_t count, Tick tick);
  [[noreturn]] void refuse_width(std::size_t values) const;
  [[noreturn]] void refuse_type(std::size_t index, ValueType type) const;

  Recorder& recorder_;
  const detail::schema::TableLayout layout_;
  detail::ColumnBatch batch_{layout_};
};

}  // namespace lockstep
