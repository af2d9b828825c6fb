// Questions about an agent's neighbours that every space answers in the same way. They are built on
// the space's for_each_neighbour, whose `Range` is a reach, a radius or a number of hops.
//
// Each takes the neighbours' type as T, or none for all. Its `condition` takes what a visitor does.
#pragma once

#include <boost/container/small_vector.hpp>
#include <cmath>
#include <lockstep/styles/spaces/space.hpp>

namespace lockstep::detail {

struct Always {
  bool operator()(const auto&... /*neighbour*/) const { return true; }
};

template <class T, class Otherwise>
using NamedOr = std::conditional_t<std::is_void_v<T>, Otherwise, T>;

/// By value, whatever the signs of two integer types.
template <class A, class B>
bool equal(const A& a, const B& b) {
  if constexpr (std::integral<A> && std::integral<B>) {
    return std::cmp_equal(+a, +b);
  } else {
    return a == b;
  }
}

template <class Derived, class Range, class Neighbour>
class NearestQueries;

template <class Derived, class Range, class Neighbour>
class NeighbourQueries {
  friend Derived;
  friend NearestQueries<Derived, Range, Neighbour>;
  NeighbourQueries() = default;

 public:
  template <class T = AnyAgent, class Condition = Always>
  [[nodiscard, gnu::always_inline]] int count_neighbours(AgentRef agent, Range range,
                                                         Condition condition = {}) const {
    int count = 0;
    for_each_tested<T>(agent, range, condition,
                       [&](const Neighbour&, bool holds) { count += holds ? 1 : 0; });
    return count;
  }

  /// Those whose member has this value, as in count_neighbours(self, 1, &Voter::party, party).
  /// T is needed only if the member is inherited.
  template <class T = void, class Member, class Owner>
  [[nodiscard, gnu::always_inline]] int count_neighbours(AgentRef agent, Range range,
                                                         Member Owner::* member,
                                                         const auto& value) const {
    using Type = NamedOr<T, Owner>;
    return count_neighbours<Type>(agent, range,
                                  [&](const Type& other) { return equal(other.*member, value); });
  }

  /// One of the others in range, each as likely.
  template <class T = AnyAgent, class Condition = Always>
  [[nodiscard]] std::optional<Address> random_neighbour(AgentRef agent, Range range, Random& random,
                                                        Condition condition = {}) const {
    boost::container::small_vector<Address, 64> all;
    for_each_tested<T>(agent, range, condition, [&](const Neighbour& other, bool holds) {
      if (holds) all.push_back(other.address);
    });
    return all.empty() ? std::nullopt : std::optional(random.pick(all));
  }

 protected:
  /// Calls `use(neighbour, holds)` for each T in range.
  template <class T>
  [[gnu::always_inline]] void for_each_tested(AgentRef agent, Range range, auto& condition,
                                              auto use) const {
    const auto& space = static_cast<const Derived&>(*this);
    space.template require_known<T>();
    if constexpr (std::same_as<T, AnyAgent>) {
      space.for_each_neighbour(agent, range,
                               [&](const Neighbour& other) { use(other, condition(other)); });
    } else {
      space.template for_each_neighbour<T>(agent, range,
                                           [&](const T& found, const Neighbour& other) {
                                             use(other, show_to(condition, found, other));
                                           });
    }
  }
};

/// Adds the nearest neighbours, for a space with distances. It searches ever further out, so it
/// needs of the space: `first_radius(agent)`, `widest_radius()`, `range_of(radius)` which covers
/// that radius, and `squared_distance_from(agent)`, a function of a neighbour.
template <class Derived, class Range, class Neighbour>
class NearestQueries : public NeighbourQueries<Derived, Range, Neighbour> {
  friend Derived;
  NearestQueries() = default;

  static constexpr double anywhere = std::numeric_limits<double>::infinity();

 public:
  /// The nearest other within this distance. The lowest id wins a tie.
  template <class T = AnyAgent, class Condition = Always>
  [[nodiscard]] std::optional<Neighbour> nearest(AgentRef agent, double within = anywhere,
                                                 Condition condition = {}) const {
    std::optional<Ranked> best;
    widen<T>(
        agent, within, condition,
        [&](const Ranked& other) {
          if (!best || other < *best) best = other;
        },
        [&] { return best.has_value(); });
    return best ? std::optional(best->neighbour) : std::nullopt;
  }

  /// Up to k of them, the nearest first.
  template <class T = AnyAgent, class Condition = Always>
  [[nodiscard]] std::vector<Neighbour> k_nearest(AgentRef agent, std::int64_t k,
                                                 double within = anywhere,
                                                 Condition condition = {}) const {
    if (k < 0) throw std::invalid_argument("k_nearest needs a k of at least 0");
    boost::container::small_vector<Ranked, 64> found;
    widen<T>(
        agent, within, condition, [&](const Ranked& other) { found.push_back(other); },
        [&] { return std::ssize(found) >= k; });
    const auto end = found.begin() + std::min<std::int64_t>(k, std::ssize(found));
    std::nth_element(found.begin(), end, found.end());
    std::sort(found.begin(), end);
    std::vector<Neighbour> nearest(end - found.begin());
    std::transform(found.begin(), end, nearest.begin(),
                   [](const Ranked& one) { return one.neighbour; });
    return nearest;
  }

 private:
  struct Ranked {
    double squared_distance;
    Neighbour neighbour;

    bool operator<(const Ranked& other) const {
      return std::tie(squared_distance, neighbour.address) <
             std::tie(other.squared_distance, other.neighbour.address);
    }
  };

  /// Gives `take` each neighbour that meets the condition, ring by ring, until it has enough.
  template <class T>
  void widen(AgentRef agent, double within, auto& condition, auto take, auto has_enough) const {
    if (!(within >= 0)) throw std::invalid_argument("a distance must be at least 0");
    const auto& space = static_cast<const Derived&>(*this);
    space.template require_known<T>();
    const auto squared_distance_of = space.squared_distance_from(agent);
    const double last = std::min(within, space.widest_radius());
    double done = -1;
    for (double radius = std::min(space.first_radius(agent), last); done < last && !has_enough();
         done = std::exchange(radius, std::min(2 * radius, last))) {
      const auto consider = [&](const auto&... seen) {
        const Neighbour& other = std::get<sizeof...(seen) - 1>(std::tie(seen...));
        const double squared = squared_distance_of(other);
        const double distance = std::sqrt(squared);
        if (distance <= done || distance > radius) return;
        if constexpr (sizeof...(seen) == 1) {
          if (condition(seen...)) take(Ranked{squared, other});
        } else {
          if (show_to(condition, seen...)) take(Ranked{squared, other});
        }
      };
      space.template for_each_neighbour<T>(agent, space.range_of(radius), consider);
    }
  }
};

}  // namespace lockstep::detail
