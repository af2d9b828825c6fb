#include <fmt/core.h>

#include <lockstep/environment/feature.hpp>

namespace lockstep {

std::vector<Column> Feature::table() const {
  std::vector<Column> values;
  for (const Attribute& column : columns()) values.push_back({storage_of(column.type)});
  read(values);
  return values;
}

void Feature::refuse_change() const {
  throw std::logic_error(fmt::format(
      "'{}' is read-only in a parallel pass: read it as const, and change it in self.later()",
      name()));
}

}  // namespace lockstep
