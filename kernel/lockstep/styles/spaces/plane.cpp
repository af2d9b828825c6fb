#include <fmt/core.h>

#include <lockstep/styles/spaces/plane.hpp>

namespace lockstep {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

std::vector<Feature::Attribute> with_position(std::vector<Feature::Attribute> attributes) {
  attributes.insert(attributes.begin(), {{"x", ValueType::real}, {"y", ValueType::real}});
  return attributes;
}

}  // namespace

Plane::Plane(Origin origin, Options options, const std::vector<Attribute>& further)
    : detail::Space(std::move(origin), with_position(further)),
      extent_{options.width, options.height},
      period_(options.torus ? extent_ : Vec2{infinity, infinity}),
      bucket_side_(options.bucket),
      layout_{.torus = options.torus} {
  // So that squares of distances neither overflow nor vanish.
  const auto usable = [](double length) { return length >= 1e-100 && length <= 1e100; };
  if (!usable(extent_.x) || !usable(extent_.y) || (bucket_side_ != 0 && !usable(bucket_side_))) {
    throw InputError(
        fmt::format("'{}' needs lengths from 1e-100 to 1e100, not {} by {} with buckets of {}",
                    name(), extent_.x, extent_.y, bucket_side_));
  }
  lay_out();
}

Vec2 Plane::wrap_outside(Vec2 point) const {
  if (!std::isfinite(point.x) || !std::isfinite(point.y)) {
    throw std::invalid_argument(
        fmt::format("the position ({}, {}) in '{}' is not finite", point.x, point.y, name()));
  }
  const auto along = [&](double at, double length) {
    if (!layout_.torus) return std::clamp(at, 0.0, length);
    at = std::fmod(at, length);
    if (at < 0) at += length;
    return at < length ? at + 0.0 : 0;  // The sum above can round up to the length.
  };
  return {along(point.x, extent_.x), along(point.y, extent_.y)};
}

std::uint32_t Plane::bucket_of(Vec2 point) const {
  return layout_.index(
      {std::min(static_cast<int>(point.x * buckets_per_unit_.x), layout_.width - 1),
       std::min(static_cast<int>(point.y * buckets_per_unit_.y), layout_.height - 1)});
}

std::array<Plane::Span, 2> Plane::spans(Vec2 centre, double radius) const {
  if (!(radius >= 0)) {
    throw std::invalid_argument(fmt::format("a radius must be at least 0, not {}", radius));
  }
  const auto along = [&](double at, double per_unit, int count) -> Span {
    // Rounding must not leave out the bucket of an agent at exactly the radius.
    const double reach = std::min<double>((radius * per_unit) + 1e-6, count);
    const double middle = (at * per_unit) + count;  // Positive, so that truncation rounds down.
    const int first = static_cast<int>(middle - reach) - count;
    const int last = static_cast<int>(middle + reach) - count;
    if (!layout_.torus) return {std::max(first, 0), std::min(last, count - 1)};
    return last - first < count ? Span{first, last} : Span{0, count - 1, true};
  };
  return {along(centre.x, buckets_per_unit_.x, layout_.width),
          along(centre.y, buckets_per_unit_.y, layout_.height)};
}

Vec2 Plane::check_outside(Vec2 point) const {
  const Vec2 wrapped = wrap_outside(point);
  if (layout_.torus || wrapped == point) return wrapped;
  throw std::out_of_range(fmt::format(
      "cannot place an agent at ({}, {}): '{}' reaches from (0, 0) to ({}, {}). Shift the "
      "coordinates, or use wrap() to stop at the edge",
      point.x, point.y, name(), extent_.x, extent_.y));
}

void Plane::put(detail::MovedAgent agent, Vec2 point) {
  const detail::Slot slot = slot_of(agent);
  if (slot == detail::no_slot) return;
  touch();
  if (fine_grids_.is_in_use()) [[unlikely]] {
    if (holds(slot)) fine_grids_.remove(slot, position_of(slot));
    fine_grids_.add(slot, point, size());
  }
  const std::uint32_t bucket = bucket_of(point);
  if (holds(slot) && entries_[slot].bucket == bucket) {
    buckets_[bucket][entries_[slot].rank].position = point;
    return;
  }
  holds(slot) ? take_from_bucket(slot) : admit(agent.address, slot, entries_);
  add_to_bucket({point, slot}, bucket);
  if (size() > 2 * laid_out_for_) lay_out();
}

Vec2 Plane::random_direction(Random& random) {
  while (true) {
    const Vec2 point{random.uniform(-1, 1), random.uniform(-1, 1)};
    if (point.squared_length() <= 1 && point != Vec2{}) return point.normalised();
  }
}

void Plane::place_at_random(detail::AgentRef agent, Random& random) {
  place(detail::MovedAgent(agent.address, agent.slot), random_point(random));
}

void Plane::place_child(detail::Slot parent, Address child, detail::Slot slot, Random& /*random*/) {
  if (holds(parent)) put(detail::MovedAgent(child, slot), position_of(parent));
}

// About the distance between neighbours in the agent's bucket.
double Plane::first_radius(detail::AgentRef agent) const {
  const auto company = static_cast<double>(buckets_[entries_[member(agent)].bucket].size());
  const double side = std::min(1 / buckets_per_unit_.x, 1 / buckets_per_unit_.y);
  // A crowd may fill only a corner of its bucket.
  return company > crowded_bucket ? side / company : side / std::sqrt(company);
}

std::span<const Plane::Item> Plane::candidates(std::uint32_t bucket, Vec2 centre, double radius,
                                               std::vector<Item>& few) const {
  const std::vector<Item>& items = buckets_[bucket];
  if (4 * radius * std::min(buckets_per_unit_.x, buckets_per_unit_.y) > 1) return items;
  const auto all = [&] {
    detail::FineGrids::Members members;
    for_each_member(
        [&](Address, detail::Slot slot) { members.emplace_back(slot, position_of(slot)); });
    return members;
  };
  std::vector<detail::Slot> slots = fine_grids_.near(centre, radius, extent_, layout_.torus, all);
  std::erase_if(slots, [&](detail::Slot slot) { return entries_[slot].bucket != bucket; });
  std::ranges::sort(slots, {}, [&](detail::Slot slot) { return entries_[slot].rank; });
  slots.erase(std::unique(slots.begin(), slots.end()), slots.end());
  few.clear();
  for (const detail::Slot slot : slots) few.push_back(items[entries_[slot].rank]);
  return few;
}

void Plane::evict(detail::Slot slot) {
  if (fine_grids_.is_in_use()) fine_grids_.remove(slot, position_of(slot));
  take_from_bucket(slot);
  if (size() < laid_out_for_ / 4) lay_out();
}

void Plane::add_to_bucket(Item item, std::uint32_t bucket) {
  entries_[item.slot] = {bucket, static_cast<std::uint32_t>(buckets_[bucket].size())};
  buckets_[bucket].push_back(item);
}

void Plane::take_from_bucket(detail::Slot slot) {
  const BucketEntry entry = entries_[slot];
  std::vector<Item>& items = buckets_[entry.bucket];
  items[entry.rank] = items.back();
  entries_[items.back().slot].rank = entry.rank;
  items.pop_back();
  // A passing swarm must not leave its memory in every bucket.
  if (items.capacity() > 64 && items.size() < items.capacity() / 4) items.shrink_to_fit();
}

// Only changes lead here, never queries, so watching cannot alter the order of neighbours.
void Plane::lay_out() {
  constexpr double agents_per_bucket = 3;
  constexpr double most_buckets_of_given_side = 1 << 22;
  laid_out_for_ = size();
  const double area = extent_.x * extent_.y;
  double wanted = std::max(1.0, static_cast<double>(size()) / agents_per_bucket);
  if (bucket_side_ > 0) {
    wanted = std::clamp(area / bucket_side_ / bucket_side_, 1.0,
                        std::max(wanted, most_buckets_of_given_side));
  }
  const double side = std::sqrt(area / wanted);
  layout_.width = static_cast<int>(std::clamp(extent_.x / side, 1.0, wanted));
  layout_.height = static_cast<int>(std::clamp(extent_.y / side, 1.0, wanted));
  buckets_per_unit_ = {layout_.width / extent_.x, layout_.height / extent_.y};
  const auto old = std::exchange(buckets_, std::vector<std::vector<Item>>(layout_.size()));
  for (const std::vector<Item>& items : old) {
    for (const Item item : items) add_to_bucket(item, bucket_of(item.position));
  }
}

double Plane::attribute(std::size_t index, detail::Slot slot) const {
  return index == 0 ? position_of(slot).x : position_of(slot).y;
}

void Plane::set_attribute(std::size_t index, Address agent, double value) {
  Vec2 point = position(agent);
  (index == 0 ? point.x : point.y) = value;
  place(agent, point);
}

}  // namespace lockstep
