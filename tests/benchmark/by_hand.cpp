#include "by_hand.hpp"

#include <array>
#include <cmath>
#include <cstring>
#include <lockstep/values/numbers/random.hpp>
#include <numeric>
#include <vector>

#include "workload.hpp"

namespace by_hand {
namespace {

using lockstep::Random;

double milliseconds_for(int ticks, auto run_tick) {
  return 1e3 * seconds_for([&] {
           for (int tick = 0; tick < ticks; ++tick) run_tick(tick);
         });
}

// Birds in order of strip, and within a strip of column. A strip is as high as a bird can see after
// a move. Those near the left and the right edge are listed again beyond the other.
class Sky {
  using Pair = double __attribute__((vector_size(16)));

 public:
  struct Bird {
    double x, y, vx, vy;
  };

  Sky(double size, double vision)
      : size_(size),
        vision_(vision),
        strips_(static_cast<int>(size / (vision + 1))),
        columns_(margin * strips_),
        starts_((strips_ * (columns_ + (2 * margin))) + 2) {}

  void sort(std::vector<Bird>& birds) {
    const auto each_listing = [&](auto visit) {
      for (std::size_t i = 0; i < birds.size(); ++i) {
        const auto [strip, column] = homes_[i];
        visit(i, 0, bin(strip, column), 0.0);
        if (column < margin) visit(i, 1, bin(strip, column + columns_), size_);
        if (column >= columns_ - margin) visit(i, 1, bin(strip, column - columns_), -size_);
      }
    };
    homes_.resize(birds.size());
    listings_.resize(birds.size());
    for (std::size_t i = 0; i < birds.size(); ++i) {
      for (double* at : {&birds[i].x, &birds[i].y})
        *at += *at < 0 ? size_ : *at >= size_ ? -size_ : 0;
      homes_[i] = {std::min(static_cast<int>(birds[i].y * (strips_ / size_)), strips_ - 1),
                   std::min(static_cast<int>(birds[i].x * (columns_ / size_)), columns_ - 1)};
    }
    std::ranges::fill(starts_, 0);
    each_listing([&](std::size_t, int, int bin, double) { ++starts_[bin + 2]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (auto& values : values_) values.resize(starts_.back() + 1);
    each_listing([&](std::size_t i, int copy, int bin, double shift) {
      listings_[i][copy] = listings_[i][1] = {starts_[bin + 1]++, shift};
    });
    for (std::size_t i = 0; i < birds.size(); ++i) show(i, birds[i]);
  }

  /// Returns the number of its neighbours.
  double fly(std::size_t i, Bird& bird) {
    std::array<Pair, 4> sums{};  // The steering but for the velocities, in x and y, and those.
    Pair seen{};
    const auto [own_strip, column] = homes_[i];
    for (int strip = own_strip - 1; strip <= own_strip + 1; ++strip) {
      const int lap = strip < 0 ? 1 : strip == strips_ ? -1 : 0;
      const int first = bin(strip + (lap * strips_), column - margin);
      const int end = starts_[first + (2 * margin) + 1];
      for (int k = starts_[first]; k < end; k += 2) {
        const Pair x = pair_at(0, k) - bird.x;
        const Pair y = pair_at(1, k) - (bird.y + (lap * size_));
        const Pair squared = (x * x) + (y * y);
        const Pair in_sight =
            (squared <= vision_ * vision_) & (Pair{0, 1} < end - k) ? Pair{1, 1} : Pair{};
        const Pair pull = in_sight * (squared < 1 ? Pair{0.015, 0.015} : Pair{0.03, 0.03});
        sums = {sums[0] + (pull * x), sums[1] + (pull * y), sums[2] + (in_sight * pair_at(2, k)),
                sums[3] + (in_sight * pair_at(3, k))};
        seen += in_sight;
      }
    }
    const auto total = [](Pair pair) { return pair[0] + pair[1]; };
    const double others = total(seen) - 1;
    const double share = 1 / std::max(others, 1.0);
    const double vx = bird.vx + ((total(sums[0]) + (0.05 * (total(sums[2]) - bird.vx))) * share);
    const double vy = bird.vy + ((total(sums[1]) + (0.05 * (total(sums[3]) - bird.vy))) * share);
    const double scale = 1 / std::sqrt((vx * vx) + (vy * vy));
    show(i, bird = {bird.x + (vx * scale), bird.y + (vy * scale), vx * scale, vy * scale});
    return others;
  }

 private:
  static constexpr int margin = 3;  // Columns to the height of a strip.

  [[nodiscard]] int bin(int strip, int column) const {
    return (strip * (columns_ + (2 * margin))) + column + margin;
  }

  [[nodiscard]] Pair pair_at(int quantity, int place) const {
    Pair pair;
    std::memcpy(&pair, &values_[quantity][place], sizeof pair);
    return pair;
  }

  void show(std::size_t i, Bird bird) {
    for (const auto& [place, shift] : listings_[i]) {
      values_[0][place] = bird.x + shift;
      values_[1][place] = bird.y;
      values_[2][place] = bird.vx;
      values_[3][place] = bird.vy;
    }
  }

  double size_;
  double vision_;
  int strips_;
  int columns_;
  std::vector<int> starts_;
  std::vector<std::pair<int, int>> homes_;
  std::vector<std::array<std::pair<int, double>, 2>> listings_;
  std::array<std::vector<double>, 4> values_;
};

}  // namespace

// Few move once the town has settled, so each cell keeps its count of each group's members in
// reach.
Result schelling(std::uint64_t seed, int size, int agents, int radius, int min_same) {
  Random random(seed, 0);
  const int stride = size + 16;
  std::vector<std::uint8_t> in_reach(std::size_t{2} * stride * stride);
  std::vector<int> cells(std::size_t{1} * size * size);
  for (int i = 0; i < size * size; ++i)
    cells[i] = (((i / size) + radius) * stride) + (i % size) + radius;
  random.shuffle(cells);

  // A resident is its cell in its group's half of the counts. One addition changes a row of them.
  const std::uint64_t ones = 0x0101010101010101 >> (8 * (7 - (2 * radius)));
  const auto count = [&](int resident, std::uint64_t change) {
    for (int row = -radius; row <= radius; ++row) {
      std::uint64_t counts = 0;
      std::uint8_t* const first = &in_reach[resident + (row * stride) - radius];
      std::memcpy(&counts, first, sizeof counts);
      counts += change;
      std::memcpy(first, &counts, sizeof counts);
    }
  };
  const int half = stride * stride;
  std::vector<int> residents(agents);
  for (int i = 0; i < agents; ++i, cells.pop_back())
    count(residents[i] = cells.back() + (i % 2 * half), ones);

  int moves = 0;
  const double milliseconds = milliseconds_for(20, [&](int /*tick*/) {
    random.shuffle(residents);
    moves = 0;
    for (int& resident : residents) {
      if (in_reach[resident] > min_same) continue;
      const int group = resident < half ? 0 : half;
      count(resident, -ones);
      resident = group + std::exchange(random.pick(cells), resident - group);
      count(resident, ones);
      ++moves;
    }
  });
  return {milliseconds, 1 - (1.0 * moves / agents)};
}

Result flocking(std::uint64_t seed, double size, int birds, double vision) {
  Random random(seed, 0);
  std::vector<Sky::Bird> flock(birds);
  for (Sky::Bird& bird : flock)
    bird = {random.uniform(0, size), random.uniform(0, size), random.uniform(-1, 1),
            random.uniform(-1, 1)};
  Sky sky(size, vision);
  double neighbours = 0;
  const double milliseconds = milliseconds_for(100, [&](int /*tick*/) {
    random.shuffle(flock);
    sky.sort(flock);
    neighbours = 0;
    for (std::size_t i = 0; i < flock.size(); ++i) neighbours += sky.fly(i, flock[i]);
  });
  return {milliseconds, neighbours / birds};
}

// Wolves only count the sheep that they eat in each cell. Who those were is settled by the next
// shuffle: the first to come. Grass knows the tick at which it will have grown.
Result wolf_sheep(std::uint64_t seed, int size, int sheep, int wolves, int regrowth,
                  double sheep_birth, double wolf_birth) {
  struct Animal {
    float energy;
    int cell;
  };
  struct Patch {
    std::int16_t grown_at = -1;  // Below 0 beyond the edge.
    std::uint8_t sheep = 0;
    std::uint8_t eaten = 0;
  };
  Random random(seed, 0);
  const int stride = size + 2;
  const auto cell_of = [=](std::uint64_t index) {
    return static_cast<int>((((index / size) + 1) * stride) + (index % size) + 1);
  };
  std::vector<Patch> meadow(std::size_t{1} * stride * stride);
  for (int i = 0; i < size * size; ++i)
    meadow[cell_of(i)].grown_at =
        static_cast<std::int16_t>(random.bernoulli(0.5) ? random.integer(1, regrowth) : 0);
  const auto release = [&](int count, int food) {
    std::vector<Animal> animals(count);
    for (Animal& animal : animals)
      animal = {static_cast<float>(random.integer(1, 2 * food)),
                cell_of(random.below(size * size))};
    return animals;
  };
  std::vector<Animal> flock = release(sheep, 5);
  std::vector<Animal> pack = release(wolves, 13);

  const std::array ways{1, stride + 1, stride, stride - 1, -1, -stride - 1, -stride, 1 - stride};
  std::vector<Animal> next;
  const auto live = [&](std::vector<Animal>& animals, float least, double birth, auto graze) {
    next.resize(std::max(next.size(), 2 * animals.size()));
    std::size_t count = 0;
    Random draws(random.bits());
    for (Animal animal : animals) {
      std::uint64_t bits = draws.bits();
      while (meadow[animal.cell + ways[bits >> 61]].grown_at < 0) bits = draws.bits();
      animal.cell += ways[bits >> 61];
      animal.energy += static_cast<float>(graze(meadow[animal.cell]) - 1);
      const int heads = 1 + int{static_cast<std::uint32_t>(bits) < birth * 0x1p32};
      const int survivors = animal.energy >= least ? heads : 0;
      animal.energy /= static_cast<float>(heads);
      next[count] = next[count + 1] = animal;
      count += survivors;
    }
    animals.assign(next.begin(), next.begin() + static_cast<std::ptrdiff_t>(count));
  };
  const auto remove_eaten = [&] {
    std::size_t count = 0;
    for (const Animal animal : flock) {
      Patch& patch = meadow[animal.cell];
      const bool is_eaten = patch.eaten > 0;
      patch = {patch.grown_at, 0, static_cast<std::uint8_t>(patch.eaten - int{is_eaten})};
      flock[count] = animal;
      count += is_eaten ? 0 : 1;
    }
    flock.resize(count);
  };

  const double milliseconds = milliseconds_for(100, [&](int tick) {
    random.shuffle(flock);
    remove_eaten();
    live(flock, 1, sheep_birth, [&](Patch& patch) {
      const int is_grown = int{patch.grown_at <= tick};
      patch.grown_at = static_cast<std::int16_t>(patch.grown_at +
                                                 (is_grown * (tick + regrowth - patch.grown_at)));
      return 5 * is_grown;
    });
    for (const Animal animal : flock) ++meadow[animal.cell].sheep;
    random.shuffle(pack);
    live(pack, 0, wolf_birth, [](Patch& patch) {
      const int has_prey = int{patch.sheep > patch.eaten};
      patch.eaten += has_prey;
      return 13 * has_prey;
    });
  });
  remove_eaten();
  return {milliseconds, static_cast<double>(flock.size() + pack.size())};
}

}  // namespace by_hand
