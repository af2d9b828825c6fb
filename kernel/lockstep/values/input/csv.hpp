// The one reader of CSV and TSV tables. It takes them as spreadsheets, pandas, R and NumPy save
// them, and refuses what could be read in two ways.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::detail {

/// Rows and columns count from 0, without titles, the header, empty rows and row names.
class Csv {
 public:
  /// Keeps no reference to the text. An InputError names the line and the cause. The caller adds
  /// the file's name.
  explicit Csv(std::string_view text);

  /// Trimmed, distinct, and none empty.
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] std::size_t rows() const { return lines_.size(); }

  /// Such as: line 7, column 'rate'. The line is the one on which the row starts.
  [[nodiscard]] std::string place(std::size_t row, std::size_t column) const;

  /// With quotes undone, and the spaces outside them trimmed. A line break is always "\n".
  [[nodiscard]] std::string_view text(std::size_t row, std::size_t column) const;

  /// Empty, NA, NaN, nan, N/A, n/a, #N/A, null or NULL.
  [[nodiscard]] bool is_missing(std::size_t row, std::size_t column) const;

  /// The cell as JSON spells a number, with every digit kept, or "inf" or "-inf". Nothing if it is
  /// not a number. An InputError, with the place, if no other cell tells what 1,234 or 1.234 means.
  [[nodiscard]] std::optional<std::string> number(std::size_t row, std::size_t column) const;

 private:
  /// The decimal marks seen in numbers that have only one reading.
  struct Marks {
    bool point = false;
    bool comma = false;
  };

  void find_decimal_marks();
  [[nodiscard]] bool has_decimal_point(std::size_t row, std::size_t column) const;

  std::vector<std::string> names_;
  std::string cells_;                     // end to end, row by row
  std::vector<std::uint32_t> starts_{0};  // of each cell, and the end of the last
  std::vector<std::uint32_t> lines_;      // by row
  std::vector<Marks> column_marks_;
  Marks file_marks_;
  char separator_ = ',';
};

}  // namespace lockstep::detail
