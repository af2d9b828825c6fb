#include <fmt/core.h>

#include <lockstep/world/agents/population.hpp>
#include <new>

namespace lockstep::detail {
namespace {

void append(std::vector<AgentRun>& runs, Address address, Slot slot) {
  if (!runs.empty() && slot % Chunk::size != 0) {
    AgentRun& last = runs.back();
    if (last.slot + last.count == slot && last.address(last.count) == address) {
      ++last.count;
      return;
    }
  }
  runs.push_back({address, slot, 1});
}

// At least a cache line, so that vector loads do not straddle two.
std::align_val_t alignment_of(const AgentType& type) {
  return std::align_val_t{std::max<std::size_t>(type.alignment, 64)};
}

}  // namespace

Chunk::Chunk(const AgentType& type, std::size_t type_index)
    : type(type),
      type_index(type_index),
      agents_(static_cast<std::byte*>(::operator new(size* type.size, alignment_of(type)))) {}

Chunk::~Chunk() {
  for (Slot slot = 0; type.destroy != nullptr && slot < size; ++slot) {
    if (life(slot) != Life::vacant) type.destroy(agent(slot));
  }
  ::operator delete(agents_, alignment_of(type));
}

std::size_t Population::add_type(const AgentType& type) {
  for (const AgentType* other : types_) {
    if (other->name == type.name && !other->watcher && !type.watcher) {
      throw std::logic_error(
          fmt::format("two agent types are called {}: give one a `static constexpr auto type_name`",
                      type.name));
    }
  }
  // The first type is that of the outside world, which plays no role.
  has_unreachable_types_ = has_unreachable_types_ || (!type.referenceable && !types_.empty());
  types_.push_back(&type);
  vacant_.emplace_back();
  return types_.size() - 1;
}

void Population::add_chunk(std::size_t type_index) {
  if (std::ssize(chunks_) > most_agents / Chunk::size)
    throw std::length_error("too many live agents");
  const auto first = static_cast<Slot>(chunks_.size() * Chunk::size);
  chunks_.push_back(std::make_unique<Chunk>(*types_[type_index], type_index));
  shortcuts_.push_back({chunks_.back()->agent(first), types_[type_index]});
  for (Slot slot = first + Chunk::size; slot > first;) vacant_[type_index].push_back(--slot);
}

Population::Page& Population::page_for(Address address) {
  const std::size_t at = pages_.position(page_of(address));
  if (!pages_.holds(at, page_of(address))) {
    pages_.insert(at, page_of(address), std::make_unique<Page>());
    pages_[at].value->slots.fill(no_slot);
  }
  return *pages_[at].value;
}

Slot Population::settle(std::size_t type_index, Address address, std::string_view name) {
  const Slot slot = vacant_[type_index].back();
  vacant_[type_index].pop_back();
  Chunk& home = chunk(slot);
  home.state(slot).life = Life::alive;
  home.random(slot) = Random(seed_, address.id);

  const bool on_last_page = pages_.holds(pages_.size() - 1, page_of(address));
  Page& page = on_last_page ? *pages_[pages_.size() - 1].value : page_for(address);
  page.slots[line_of(address)] = slot;
  ++page.used;

  if (!name.empty()) [[unlikely]]
    names_.emplace(address.id, name);
  if (address > outside && !everyone_is_stale_) append(everyone_, address, slot);
  return slot;
}

void Population::remove(Address address) {
  Page& page = *pages_[pages_.position(page_of(address))].value;
  const Slot slot = std::exchange(page.slots[line_of(address)], no_slot);
  chunk(slot).has_dead = true;
  dead_.push_back(slot);
  if (!names_.empty()) names_.erase(address.id);
  ++deaths_;
  everyone_is_stale_ = true;

  // Pages of the dead go in bulk, so that endless births and deaths take constant memory.
  if (--page.used == 0 && ++emptied_pages_ > (pages_.size() / 4) + 1) {
    pages_.erase_if([](const auto& candidate) { return candidate->used == 0; });
    emptied_pages_ = 0;
  }
}

void Population::reap() {
  // In reverse, so that neighbours who died together are replaced by neighbours.
  for (; !dead_.empty(); dead_.pop_back()) {
    const Slot slot = dead_.back();
    Chunk& home = chunk(slot);
    if (home.type.destroy != nullptr) home.type.destroy(home.agent(slot));
    SlotState state = home.state(slot);
    state.life = Life::vacant;
    ++state.occupant;
    home.state(slot) = state;
    home.has_dead = false;
    vacant_[home.type_index].push_back(slot);
  }
}

std::string_view Population::name(Address address) const {
  const auto named = names_.find(address.id);
  return named == names_.end() ? std::string_view() : named->second;
}

void Population::extend(std::vector<AgentRun>& runs, Address address) const {
  const Slot slot = find(address);
  if (slot != no_slot && chunk(slot).type.referenceable) append(runs, address, slot);
}

const AgentType* Population::collect(const IdSet& ids, bool joined,
                                     std::vector<AgentRun>& runs) const {
  runs.resize(joined ? 0 : ids.size());
  std::size_t count = 0;
  const AgentType* left_out = nullptr;
  ids.for_each_word([&](std::int64_t first, std::uint64_t bits) {
    const Slot* const slots =
        &pages_[pages_.position(page_of({first}))].value->slots[line_of({first})];
    for (; bits != 0; bits &= bits - 1) {
      const int line = std::countr_zero(bits);
      if (has_unreachable_types_ && !type_at(slots[line])->referenceable) {
        left_out = type_at(slots[line]);
      } else if (joined) {
        append(runs, {first + line}, slots[line]);
      } else {
        runs[count++] = {{first + line}, slots[line], 1};
      }
    }
  });
  if (!joined) runs.resize(count);
  return left_out;
}

const std::vector<AgentRun>& Population::everyone() const {
  if (everyone_is_stale_) {
    everyone_.clear();
    for (std::size_t at = 0; at < pages_.size(); ++at) {
      Address address{pages_[at].key * 1024};
      for (const Slot slot : pages_[at].value->slots) {
        if (slot != no_slot && address > outside) append(everyone_, address, slot);
        ++address.id;
      }
    }
    everyone_is_stale_ = false;
  }
  return everyone_;
}

}  // namespace lockstep::detail
