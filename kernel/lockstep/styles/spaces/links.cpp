#include <algorithm>
#include <lockstep/styles/spaces/links.hpp>
#include <stdexcept>
#include <utility>

namespace lockstep::detail {
namespace {

// Moving more links than this takes longer than noting the change.
constexpr std::ptrdiff_t most_moved = 256;

auto place_of(auto& links, Address other) {
  return std::ranges::lower_bound(links, other, {}, &Link::address);
}

}  // namespace

bool Links::insert(Link link) {
  const bool is_new = !weight(link.address);
  edit(link.address, link.weight);
  size_ += is_new ? 1 : 0;
  changes_ += is_new ? 1 : 0;
  return is_new;
}

void Links::erase(Address other) {
  if (!weight(other)) return;
  edit(other, std::nullopt);
  --size_;
  ++changes_;
}

std::vector<Link> Links::take_all() {
  if (edits_) apply_edits();
  edits_.reset();
  size_ = 0;
  ++changes_;
  return std::exchange(links_, {});
}

void Links::edit(Address other, std::optional<double> weight) {
  const auto place = place_of(links_, other);
  const bool is_listed = place != links_.end() && place->address == other;
  const bool is_noted = edits_ && edits_->weights.contains(other);
  if (!is_noted && is_listed && weight) {
    place->weight = *weight;
  } else if (!is_noted && links_.end() - place <= most_moved) {
    weight ? links_.insert(place, {other, *weight}) : links_.erase(place);
  } else {
    if (!edits_) edits_ = std::make_unique<Edits>();
    edits_->weights[other] = weight;
    edits_->any = true;
  }
}

std::optional<double> Links::weight(Address other) const {
  std::unique_lock<std::mutex> lock;
  if (edits_ && edits_->any) {
    lock = std::unique_lock(edits_->mutex);
    if (const auto noted = edits_->weights.find(other); noted != edits_->weights.end())
      return noted->second;
  }
  const auto place = place_of(links_, other);
  return place != links_.end() && place->address == other ? std::optional(place->weight)
                                                          : std::nullopt;
}

void Links::apply_edits() const {
  if (!edits_->any) return;
  const std::scoped_lock lock(edits_->mutex);
  if (!edits_->any) return;
  std::vector<Link> merged;
  merged.reserve(size_);
  auto next = links_.begin();
  for (const auto& [other, weight] : std::exchange(edits_->weights, {})) {
    const auto place = std::ranges::lower_bound(next, links_.end(), other, {}, &Link::address);
    merged.insert(merged.end(), next, place);
    next = place != links_.end() && place->address == other ? place + 1 : place;
    if (weight) merged.push_back({other, *weight});
  }
  merged.insert(merged.end(), next, links_.end());
  links_ = std::move(merged);
  edits_->any = false;
}

void LinkRange::Source::refuse() {
  throw std::logic_error(
      "an agent's neighbours were read after its edges had changed: copy them into a vector before "
      "you connect, disconnect or kill them");
}

}  // namespace lockstep::detail
