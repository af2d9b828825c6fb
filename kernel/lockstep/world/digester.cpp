#include <algorithm>
#include <lockstep/world/digester.hpp>

namespace lockstep::detail {

StateHash Digester::hash_state(const Population& population, const Environment& environment,
                               auto visit) {
  const auto& types = population.types();
  while (state_.size() < types.size()) state_.emplace_back(types[state_.size()]->fields.size());
  for (auto& fields : state_) std::ranges::for_each(fields, &Hasher::clear);

  for (const AgentRun run : population.everyone()) {
    const Chunk& chunk = population.chunk(run.slot);
    Hasher* hasher = state_[chunk.type_index].data();
    for (const FieldInfo& field : chunk.type.fields) {
      if (field.hash != nullptr) field.hash(chunk.agent(run.slot), run, *hasher);
      ++hasher;
    }
  }

  StateHash state;
  const auto add = [&](std::string_view scope, std::uint64_t key, char separator,
                       std::string_view name, const Hasher& hasher) {
    if (hasher.empty()) return;
    const std::uint64_t hash = hasher.digest();
    // A sum, so that the order of types and fields does not count.
    state.hash += Random(hash, static_cast<std::int64_t>(key + hash_text(name))).bits();
    state.words += hasher.size();
    visit(scope, separator, name, hash);
  };
  for (std::size_t t = 0; t < types.size(); ++t) {
    for (std::size_t f = 0; f < state_[t].size(); ++f)
      add(types[t]->name, types[t]->key, '.', types[t]->fields[f].name, state_[t][f]);
  }
  for (const auto& feature : environment.features()) {
    feature_.clear();
    feature->hash(feature_);
    add("environment", 0, ':', feature->name(), feature_);
  }
  return state;
}

StateHash Digester::state(const World& world) {
  return hash_state(world.population, world.environment, [](auto... /*part*/) {});
}

Digest Digester::digest(const World& world) {
  Digest digest;
  digest.parts.reserve(most_parts_);
  const auto add = [&](std::string_view scope, char separator, std::string_view name,
                       std::uint64_t hash) {
    digest.parts.push_back({(std::string(scope) += separator) += name, hash});
  };
  digest.state = hash_state(world.population, world.environment, add).hash;
  world.hash_events(digest);

  std::ranges::sort(digest.parts, {}, &Digest::Part::name);
  most_parts_ = std::max(most_parts_, digest.parts.size());
  whole_.clear();
  whole_.add(world.now());
  for (const Digest::Part& part : digest.parts) whole_.add(hash_text(part.name), part.hash);
  digest.hash = whole_.digest();
  return digest;
}

}  // namespace lockstep::detail
