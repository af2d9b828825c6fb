#include <lockstep/world/environment/feature.hpp>

namespace lockstep {

std::vector<Column> Feature::table() const {
  std::vector<Column> values;
  for (const Attribute& column : columns()) values.push_back({detail::storage_of(column.type)});
  read(values);
  return values;
}

std::uint64_t Feature::whole_hash() const {
  Hasher hasher;
  hash(hasher);
  return hasher.digest();
}

}  // namespace lockstep
