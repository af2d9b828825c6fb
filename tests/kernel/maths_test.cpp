#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <iomanip>
#include <lockstep/values/numbers/maths.hpp>
#include <lockstep/values/numbers/random.hpp>
#include <string_view>
#include <utility>
#include <vector>

namespace lockstep::detail {
namespace {

using MathsArguments = std::vector<std::pair<double, double>>;

struct MathsFunction {
  std::string_view name;
  double (*ours)(double, double);
  long double (*reference)(long double, long double);
  std::uint64_t pinned_hash;
};

template <double (*Ours)(double), long double (*Reference)(long double)>
constexpr MathsFunction unary_maths(std::string_view name, std::uint64_t pinned_hash) {
  return {name, [](double x, double) { return Ours(x); },
          [](long double x, long double) { return Reference(x); }, pinned_hash};
}

// Users' fingerprints rest on these bits. If a new SLEEF changes a hash, mend the function.
constexpr std::array maths_functions{
    unary_maths<maths::exp, ::expl>("exp", 0x67ef054356077985),
    unary_maths<maths::expm1, ::expm1l>("expm1", 0x29b228ac2ced316a),
    unary_maths<maths::log, ::logl>("log", 0x787dca79e2c8d87d),
    unary_maths<maths::log1p, ::log1pl>("log1p", 0x4def7091c7f491db),
    unary_maths<maths::log2, ::log2l>("log2", 0x7a4123d551c3e333),
    unary_maths<maths::log10, ::log10l>("log10", 0x737da3e4f6c64f8c),
    unary_maths<maths::cbrt, ::cbrtl>("cbrt", 0x59845b6b41bf3d7f),
    unary_maths<maths::sin, ::sinl>("sin", 0x554e318892326e38),
    unary_maths<maths::cos, ::cosl>("cos", 0x4d06bec75dcafa60),
    unary_maths<maths::tan, ::tanl>("tan", 0x680cc811a65c7b7b),
    unary_maths<maths::asin, ::asinl>("asin", 0xfe62d4627e27ba1e),
    unary_maths<maths::acos, ::acosl>("acos", 0xc82b489739599ac0),
    unary_maths<maths::atan, ::atanl>("atan", 0xc451710f8ac4f0c4),
    unary_maths<maths::sinh, ::sinhl>("sinh", 0xdee2a7e8a39423fe),
    unary_maths<maths::cosh, ::coshl>("cosh", 0x86387b691c9b7fac),
    unary_maths<maths::tanh, ::tanhl>("tanh", 0x57e2ca643a725ad1),
    unary_maths<maths::erf, ::erfl>("erf", 0xd645b6d1d219b96b),
    unary_maths<maths::lgamma, ::lgammal>("lgamma", 0xe528b849efe1ac84),
    MathsFunction{"pow", maths::pow, ::powl, 0xf7a69f401ad1e951},
    MathsFunction{"hypot", maths::hypot, ::hypotl, 0xb164706b5d57418a},
    MathsFunction{"atan2", maths::atan2, ::atan2l, 0x86654f66e67825aa}};

std::uint64_t maths_bits(double x) { return std::bit_cast<std::uint64_t>(x); }

// From the next double to a fraction of a percent away, on either side.
double drawn_close_to(double centre, Random& random) {
  const auto dropped_bits = random.integer(20, 63);
  const std::uint64_t steps = random.bits() >> dropped_bits;
  return std::bit_cast<double>(maths_bits(centre) + (random.bernoulli(0.5) ? steps : -steps));
}

double drawn_maths_argument(Random& random) {
  // Where a method changes, or a result overflows, underflows, crosses zero or has a pole.
  static constexpr std::array edges{0.5,
                                    0.75,
                                    1.0,
                                    2.0,
                                    3.7,
                                    6.0,
                                    15.0,
                                    1.5707963267948966,
                                    3.141592653589793,
                                    2.4570247382208006,
                                    2.7476826467274127,
                                    3.14358088834998,
                                    3.955294284858598,
                                    9.000002755714823,
                                    708.3964185322641,
                                    709.7827111495574,
                                    709.782712893384,
                                    710.4758600739439,
                                    745.1332191019411,
                                    1e14,
                                    2.558e305,
                                    1e307,
                                    DBL_MIN,
                                    1.79e308};
  const double sign = random.bernoulli(0.5) ? 1 : -1;
  const double mantissa = sign * random.uniform(1, 2);
  const auto times_two_to = [&](int low, int high) {
    return std::ldexp(mantissa, static_cast<int>(random.integer(low, high)));
  };
  switch (random.below(7)) {
    case 0:
      return times_two_to(-1074, 1023);
    case 1:
      return times_two_to(-1074, -1010);
    case 2:
      return times_two_to(-60, 60);
    case 3:
      return times_two_to(-4, 2);
    case 4:
      return random.uniform(-20, 20);
    case 5:
      return random.uniform(-800, 800);
    default:
      return sign * drawn_close_to(random.pick(edges), random);
  }
}

MathsArguments special_maths_arguments() {
  std::vector<double> values;
  for (const double x : {0.0, DBL_TRUE_MIN, DBL_MIN, 0.5, 1.0, 2.0, 3.0, 1024.0, 0x1p53 - 1, 0x1p53,
                         DBL_MAX, HUGE_VAL, std::nan("")}) {
    values.insert(values.end(), {x, -x});
  }
  MathsArguments arguments;
  for (const double x : values) {
    for (const double y : values) arguments.emplace_back(x, y);
  }
  return arguments;
}

MathsArguments many_maths_arguments(int draws) {
  MathsArguments arguments = special_maths_arguments();
  Random random(1, 0);
  for (int i = 0; i < draws; ++i) {
    const double x = drawn_maths_argument(random);
    arguments.emplace_back(x, drawn_maths_argument(random));
  }
  // Powers on both sides of where SLEEF 3.5.1 overflows, and of where they should.
  for (int i = 0; i < draws / 20; ++i) {
    const double base = random.uniform(0, 4);
    const double log_power =
        drawn_close_to(i % 2 == 0 ? 709.7827111495574 : 709.782712893384, random);
    arguments.emplace_back(base, log_power / maths::log(base));
  }
  return arguments;
}

std::uint64_t with_maths_result(std::uint64_t hash, double result) {
  return Random(hash ^ maths_bits(result)).bits();
}

// Infinite if one is a NaN, an infinity or negative and the other is not.
double ulps_from_reference(double result, long double reference) {
  if (std::isnan(reference) || std::isnan(result)) {
    return std::isnan(reference) && std::isnan(result) ? 0 : HUGE_VAL;
  }
  const auto nearest = static_cast<double>(reference);
  if (std::signbit(result) != std::signbit(nearest)) return HUGE_VAL;
  if (std::isinf(result) || std::isinf(nearest)) return result == nearest ? 0 : HUGE_VAL;
  const int twos = std::ilogb(std::fmax(std::abs(nearest), DBL_MIN));
  return static_cast<double>(std::ldexp(std::abs(result - reference), 52 - twos));
}

TEST(Maths, GivesThePinnedBits) {
  const MathsArguments arguments = many_maths_arguments(50'000);
  for (const MathsFunction& function : maths_functions) {
    std::uint64_t hash = 0;
    for (const auto& [x, y] : arguments) {
      const double result = function.ours(x, y);
      hash = with_maths_result(hash, std::isnan(result) ? std::nan("") : result);
    }
    EXPECT_EQ(hash, function.pinned_hash) << function.name << " gives 0x" << std::hex << hash;
  }
}

#ifdef __x86_64__  // Other architectures make other NaNs.
TEST(Maths, GivesThePinnedNans) {
  std::uint64_t hash = 0;
  for (const MathsFunction& function : maths_functions) {
    for (const auto& [x, y] : special_maths_arguments()) {
      if (const double result = function.ours(x, y); std::isnan(result))
        hash = with_maths_result(hash, result);
    }
  }
  EXPECT_EQ(hash, 0x5218a4b5fd9b08af) << "nans gives 0x" << std::hex << hash;
}
#endif

TEST(Maths, IsWithinAboutOneUlp) {
  const MathsArguments arguments = many_maths_arguments(10'000);
  for (const MathsFunction& function : maths_functions) {
    for (const auto& [x, y] : arguments) {
      const double result = function.ours(x, y);
      const bool is_negative_lgamma = function.name == "lgamma" && x < -2;
      const double allowed = std::abs(result) < 1e-306 ? 1.75 : is_negative_lgamma ? 1.5 : 1.25;
      ASSERT_LE(ulps_from_reference(result, function.reference(x, y)), allowed)
          << std::setprecision(17) << function.name << " of " << x << ", " << y << " is " << result;
    }
  }
}

TEST(Maths, ErfKeepsTheBitsThatSleefChanged) {
  EXPECT_EQ(maths::erf(0.256), 0.2826768682016269);
  EXPECT_EQ(maths::erf(0.606), 0.6085625313417143);
  EXPECT_EQ(maths::erf(1.134), 0.8912238132214171);
  EXPECT_EQ(maths::erf(2.013), 0.995584055354441);
}

TEST(Maths, OverflowsOnlyWhenTheResultDoes) {
  EXPECT_EQ(maths::exp(709.782712893384), 1.7976931348622732e+308);
  EXPECT_EQ(maths::sinh(710), 1.1169973830808555e+308);
  EXPECT_EQ(maths::sinh(-710.4758600739439), -1.7976931348621744e+308);
  EXPECT_EQ(maths::cosh(-710), 1.1169973830808555e+308);
  EXPECT_EQ(maths::log1p(1e+308), 709.1962086421661);
  EXPECT_EQ(maths::lgamma(2.559e+305), 1.7970016309262054e+308);
  EXPECT_EQ(maths::pow(2, 1023.999999), 1.7976918887968229e+308);
  EXPECT_EQ(maths::hypot(4.0788593862064674e+307, 1.7508082899639966e+308),
            1.7976931348623157e+308);
  EXPECT_EQ(maths::pow(DBL_MAX, 1), DBL_MAX);
  EXPECT_EQ(maths::pow(-DBL_MAX, 1), -DBL_MAX);

  EXPECT_EQ(maths::exp(709.7827128933841), HUGE_VAL);
  EXPECT_EQ(maths::sinh(-710.475860073944), -HUGE_VAL);
  EXPECT_EQ(maths::cosh(710.475860073944), HUGE_VAL);
  EXPECT_EQ(maths::lgamma(2.56e305), HUGE_VAL);
  EXPECT_EQ(maths::pow(2, 1024), HUGE_VAL);
  EXPECT_EQ(maths::hypot(DBL_MAX, 1e301), HUGE_VAL);
}

TEST(Maths, LgammaIsAccurateAtItsNegativeZeros) {
  EXPECT_EQ(maths::lgamma(-2.4570247382208006), 5.619192358950097e-17);
  EXPECT_EQ(maths::lgamma(-2.7477085618486736), 4.961704818106914e-05);
  EXPECT_EQ(maths::lgamma(-3.14358088834998), 1.6978655906121085e-15);
  EXPECT_EQ(maths::lgamma(-3.955294284858598), -4.14382750757705e-16);
  EXPECT_EQ(maths::lgamma(-9.000002740958804), 0.0053691183041570684);
}

TEST(Maths, IsAccurateNearUnderflow) {
  EXPECT_EQ(maths::tan(-DBL_TRUE_MIN), -DBL_TRUE_MIN);
  EXPECT_EQ(maths::log1p(-DBL_TRUE_MIN), -DBL_TRUE_MIN);
  EXPECT_EQ(maths::atan2(1.0241370188269714e-307, 3.955294284866511), 2.5892814669832727e-308);
  EXPECT_EQ(maths::hypot(1.834e-308, 1.285e-308), 2.239370670523306e-308);
}

}  // namespace
}  // namespace lockstep::detail
