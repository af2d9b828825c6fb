// Every function gives the bits of SLEEF 3.5.1 where those are right, whichever SLEEF is linked.
// Where they are wrong, we work the result out here, even if a later SLEEF has mended it.
#include <sleef.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <lockstep/values/numbers/double_double.hpp>
#include <lockstep/values/numbers/maths.hpp>
#include <numbers>

namespace lockstep::maths {
namespace detail {
namespace {

constexpr DoubleDouble wide_ln2{std::numbers::ln2, 2.3190468138462996e-17};

// The logarithm of the largest double, and the lower limit at which SLEEF before 3.8 overflows.
constexpr double largest_log = 709.782712893384;
constexpr double largest_sleef_log = 709.7827111495575;

// Which NaN stands for "no result" changed in SLEEF 3.6. These are the earlier ones.
constexpr auto nan_of_sin_and_cos = std::bit_cast<double>(0xfffffffff8000000);
constexpr auto nan_of_tan = std::bit_cast<double>(0xffffffffffffffff);

// SLEEF's tan and log1p turn this into a zero of the wrong sign.
constexpr double negative_next_to_zero = -std::numeric_limits<double>::denorm_min();

// SLEEF's result if it is the accurate one or next to it, so that fingerprints stay as they are.
double unless_far_from(double accurate, double result) {
  const double ulp = std::nextafter(std::abs(accurate), HUGE_VAL) - std::abs(accurate);
  return std::abs(result - accurate) <= ulp ? result : accurate;
}

// Below this, the low half of a result loses bits to underflow, and SLEEF can be 2 ulp out.
constexpr double near_underflow = 0x1p-1016;

// The power of two that brings a positive x into [0.75, 1.5).
int twos_in(double x) {
  int twos = 0;
  return std::frexp(x, &twos) * (1 / 0.75) < 1 ? twos - 1 : twos;
}

// For a positive x, from the series of 2 atanh((x - 1) / (x + 1)).
DoubleDouble wide_log(DoubleDouble x) {
  const int twos = twos_in(x.high);
  const DoubleDouble rest{std::ldexp(x.high, -twos), std::ldexp(x.low, -twos)};
  const DoubleDouble ratio = normalised(rest + -1) / normalised(rest + 1);
  const DoubleDouble square = squared(ratio);
  DoubleDouble series;
  for (double odd = 31; odd > 0; odd -= 2) {
    series = (series * square) + (DoubleDouble{2} / DoubleDouble{odd});
  }
  return normalised((wide_ln2 * twos) + (series * ratio));
}

// 2^extra_twos * e^x from Taylor's series, for an x at which e^x overflows or nearly does.
double huge_exp(DoubleDouble x, int extra_twos = 0) {
  if (x.high > 711) return HUGE_VAL;
  const double twos = std::rint(x.high * std::numbers::log2e);
  const DoubleDouble rest = normalised(x + (wide_ln2 * -twos));
  DoubleDouble series{1};
  for (double k = 20; k > 0; --k) series = (series * rest / DoubleDouble{k}) + 1;
  return std::ldexp(series.rounded(), static_cast<int>(twos) + extra_twos);
}

// The estimate of log(x) by which pow in SLEEF 3.5.1 decides that it overflows, with its
// coefficients and roundings. A later SLEEF's result does not tell whether 3.5.1 overflowed.
double sleef_log_estimate(double x) {
  constexpr std::array<double, 9> terms_from_fifth{
      0.4000000000000001,  0.28571428571424917, 0.22222222223008356,
      0.18181818085005078, 0.15384622711451226, 0.13332981086846274,
      0.117754809412464,   0.10323968090107295, 0.11625552407993504};
  const int twos = twos_in(x);
  const double rest = std::ldexp(x, -twos);
  const double ratio = (rest - 1) * (1 / (rest + 1));
  const double square = ratio * ratio;
  const double cube = square * ratio;
  return (std::numbers::ln2 * twos) + (2 * ratio) + (cube * (2.0 / 3)) +
         (square * cube * estrin(terms_from_fifth, square));
}

// The magnitude of a power that SLEEF puts at `result`, which is infinite or nearly so.
double huge_pow(double base, double exponent, double result) {
  if (base == 0 || std::isinf(base) || std::isinf(exponent)) return result;
  const double estimate = sleef_log_estimate(base) * exponent;
  if (estimate <= largest_sleef_log) return result;
  return estimate > 711 ? HUGE_VAL : huge_exp(wide_log({base}) * exponent);
}

double rescaled_hypot(double x, double y, double power_of_two) {
  return Sleef_cinz_hypotd1_u05purec(x * power_of_two, y * power_of_two) / power_of_two;
}

// Taylor's series of 1 / gamma(1 + t), to 110 bits for |t| <= 1/2. The terms were worked out with
// mpmath from their recurrence in Euler's constant and the zeta function.
constexpr std::array<DoubleDouble, 34> reciprocal_gamma_terms{{
    {1.0, 0.0},
    {0.5772156649015329, -4.942915152430645e-18},
    {-0.6558780715202539, 2.137185197068536e-17},
    {-0.04200263503409524, 1.4920306285650505e-18},
    {0.16653861138229148, 1.0189144546842026e-17},
    {-0.04219773455554433, -3.3579992682480134e-18},
    {-0.009621971527876973, -5.300031368830263e-19},
    {0.0072189432466631, -3.6006537063394283e-19},
    {-0.0011651675918590652, 5.659947853880981e-20},
    {-0.00021524167411495098, 2.3758686180729364e-21},
    {0.0001280502823881162, -9.359124499198967e-21},
    {-2.013485478078824e-05, 3.0488773972037385e-23},
    {-1.2504934821426706e-06, -2.66214092271898e-23},
    {1.133027231981696e-06, -4.622235212104869e-23},
    {-2.056338416977607e-07, -3.0061601618645134e-24},
    {6.116095104481416e-09, -2.693458298171306e-25},
    {5.002007644469223e-09, -1.538123614056751e-26},
    {-1.18127457048702e-09, -1.0052356155716208e-25},
    {1.0434267116911005e-10, -2.9298419956825035e-27},
    {7.782263439905071e-12, 4.397255556595848e-28},
    {-3.696805618642206e-12, 2.7050034921703885e-28},
    {5.100370287454476e-13, 2.253001461085878e-29},
    {-2.0583260535665066e-14, -1.4747481491954336e-30},
    {-5.348122539423018e-15, -1.6208384686356568e-31},
    {1.2267786282382608e-15, -5.072915146023867e-32},
    {-1.1812593016974588e-16, 6.422257838149681e-33},
    {1.1866922547516004e-18, -4.2037265494226014e-35},
    {1.4123806553180319e-18, -7.576946701116294e-35},
    {-2.29874568443537e-19, 1.3335481917069145e-36},
    {1.7144063219273374e-20, 5.230715150426935e-38},
    {1.337351730493693e-22, 2.6434059649079228e-39},
    {-2.0542335517666728e-22, 3.6856892424568953e-39},
    {2.736030048608e-23, -2.8599315416397774e-39},
    {-1.7323564459105165e-24, -1.7540883508197598e-40},
}};

// a * b + c with no rounding but that of the result's low half.
DoubleDouble tight_multiply_add(DoubleDouble a, double b, DoubleDouble c) {
  const double high = a.high * b;
  const double low = a.low * b;
  const DoubleDouble sum = exact_sum(high, c.high);
  const DoubleDouble lows = exact_sum(std::fma(a.high, b, -high), low) + c.low + sum.low;
  return exact_sum(sum.high, lows.high) + (lows.low + std::fma(a.low, b, -low));
}

// For a negative x of modest size, from gamma(1 + t) = gamma(x) * x * (x + 1) * ... * t.
double lgamma_by_recurrence(double x) {
  const double t = x - std::rint(x);
  DoubleDouble reciprocal;
  for (std::size_t i = reciprocal_gamma_terms.size(); i-- > 0;) {
    reciprocal = tight_multiply_add(reciprocal, t, reciprocal_gamma_terms[i]);
  }
  for (double factor = x; factor <= t; ++factor) {
    reciprocal = tight_multiply_add(reciprocal, factor, {});
  }
  return -wide_log(reciprocal.high < 0 ? -reciprocal : reciprocal).rounded();
}

// Stirling's x * (log(x) - 1). The other terms are far below the last bit.
double huge_lgamma(double x) {
  constexpr double headroom = 1024;
  return ((wide_log({x}) + -1) * (x / headroom)).rounded() * headroom;
}

}  // namespace
}  // namespace detail

double expm1(double x) { return Sleef_cinz_expm1d1_u10purec(x); }
double log(double x) { return Sleef_cinz_logd1_u10purec(x); }
double log2(double x) { return Sleef_cinz_log2d1_u10purec(x); }
double log10(double x) { return Sleef_cinz_log10d1_u10purec(x); }
double cbrt(double x) { return Sleef_cinz_cbrtd1_u10purec(x); }
double asin(double x) { return Sleef_cinz_asind1_u10purec(x); }
double acos(double x) { return Sleef_cinz_acosd1_u10purec(x); }
double atan(double x) { return Sleef_cinz_atand1_u10purec(x); }
double tanh(double x) { return Sleef_cinz_tanhd1_u10purec(x); }

double exp(double x) {
  return x > detail::largest_sleef_log ? detail::huge_exp({x}) : Sleef_cinz_expd1_u10purec(x);
}

double log1p(double x) {
  if (x == detail::negative_next_to_zero) return x;
  // SLEEF before 3.8 overflows here, where adding 1 changes nothing.
  return x > 1e307 ? log(x) : Sleef_cinz_log1pd1_u10purec(x);
}

double sin(double x) {
  return std::isfinite(x) ? Sleef_cinz_sind1_u10purec(x) : detail::nan_of_sin_and_cos;
}

double cos(double x) {
  return std::isfinite(x) ? Sleef_cinz_cosd1_u10purec(x) : detail::nan_of_sin_and_cos;
}

double tan(double x) {
  if (x == detail::negative_next_to_zero) return x;
  return std::isfinite(x) ? Sleef_cinz_tand1_u10purec(x) : detail::nan_of_tan;
}

// SLEEF's sinh and cosh overflow as soon as e^x does, though they are half of it.
double sinh(double x) {
  if (std::abs(x) > detail::largest_log) return std::copysign(cosh(x), x);
  return Sleef_cinz_sinhd1_u10purec(x);
}

double cosh(double x) {
  if (std::abs(x) > detail::largest_log) return detail::huge_exp({std::abs(x)}, -1);
  return Sleef_cinz_coshd1_u10purec(x);
}

double lgamma(double x) {
  const double result = Sleef_cinz_lgammad1_u10purec(x);
  // It crosses zero twice between integers below -2, where SLEEF's terms cancel. From -20 down,
  // no double is near enough to a zero to come here.
  if (x < -2 && std::abs(result) < 0.25) {
    return detail::unless_far_from(detail::lgamma_by_recurrence(x), result);
  }
  // SLEEF's x * log(x) overflows before it takes x away.
  if (x > 1e305 && std::isfinite(x) && std::isinf(result)) return detail::huge_lgamma(x);
  return result;
}

double pow(double base, double exponent) {
  const double result = Sleef_cinz_powd1_u10purec(base, exponent);
  if (std::abs(result) > 1.797e308) {
    return std::copysign(detail::huge_pow(std::abs(base), exponent, std::abs(result)), result);
  }
  return result;
}

double hypot(double x, double y) {
  const double result = Sleef_cinz_hypotd1_u05purec(x, y);
  // SLEEF overflows on its way to the very largest doubles.
  if (std::isinf(result)) return detail::rescaled_hypot(x, y, 0x1p-200);
  if (result > 0 && result < detail::near_underflow) {
    return detail::unless_far_from(detail::rescaled_hypot(x, y, 0x1p200), result);
  }
  return result;
}

double atan2(double y, double x) {
  const double result = Sleef_cinz_atan2d1_u10purec(y, x);
  // So small an angle is its own tangent.
  if (y != 0 && std::abs(result) < detail::near_underflow) {
    return detail::unless_far_from(y / x, result);
  }
  return result;
}

}  // namespace lockstep::maths
