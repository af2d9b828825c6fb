// SLEEF 3.6 replaced its erf with one that has other bits, so this one needs no SLEEF.
// The method and the coefficients are those of SLEEF 3.5.1, by Naoki Shibata and contributors.
// It rounds at the same steps, to give the same bits.
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <lockstep/values/numbers/double_double.hpp>
#include <lockstep/values/numbers/maths.hpp>
#include <numbers>

namespace lockstep::maths {
namespace detail {
namespace {

// A polynomial whose constant needs more bits than a double has.
struct ErfFit {
  DoubleDouble constant;
  std::array<double, 20> rising_terms;

  DoubleDouble at(double x) const {
    double sum = rising_terms.back();
    for (std::size_t i = rising_terms.size() - 1; i-- > 0;) sum = (sum * x) + rising_terms[i];
    return wide_product(sum, x) + constant;
  }
};

// erf(x) / x as a function of x * x, below 1.
constexpr ErfFit erf_over_x{
    {1.1283791670955126, 1.5335459613165823e-17},
    {-0.37612638903183754,    0.11283791670955128,     -0.026866170645131256,
     0.005223977625442189,    -0.0008548327023450851,  0.00012055332981789665,
     -1.4925650358406249e-05, 1.6462114365889234e-06,  -1.6365844691234027e-07,
     1.480719281585085e-08,   -1.2290555301002285e-09, 9.422759050232658e-11,
     -6.711366622850139e-12,  4.4632212767864127e-13,  -2.7834857863334552e-14,
     1.6340189035574115e-15,  -9.049140419888011e-17,  4.695919173301599e-18,
     -2.1617662475700564e-19, 6.801072401395392e-21}};

// log(1 - erf(x)), from 1 to 3.7.
constexpr ErfFit log_erfc_near{
    {3.411064473619614e-08, -2.4875650708323294e-24},
    {-1.1283795906489105,     -0.6366172819842504,     -0.10278182984860335,
     0.019152623255748756,    0.00016153205570493772,  -0.0016228024828425205,
     0.0004996645280372946,   6.469678026257591e-05,   -0.00013878532152254429,
     7.971413443082371e-05,   -3.0791880809662055e-05, 9.09246130404263e-06,
     -2.1321901045757844e-06, 4.0057169523553466e-07,  -5.988224513034371e-08,
     6.985387934608039e-09,   -6.139733921558987e-10,  3.827857177807173e-11,
     -1.509491946179482e-12,  2.8309545220877177e-14}};

// log(1 - erf(x)), from 3.7 to 6.
constexpr ErfFit log_erfc_far{
    {0.0002496303569052644, -5.436266503485626e-21},
    {-1.1294429291035244,     -0.6345351808766568,     -0.10520419218427766,
     0.020903154279242293,    -0.0004725409828123619,  -0.0018125276280469861,
     0.0009696966068789101,   -0.00032905829449617844, 8.524547630559505e-05,
     -1.776295289066871e-05,  3.034067677404916e-06,   -4.271203394761148e-07,
     4.9438232837690005e-08,  -4.664967728285396e-09,  3.5346395234612235e-10,
     -2.1001109082693936e-11, 9.427906260824646e-13,   -3.007518609604894e-14,
     6.076691048812608e-16,   -5.8467504042696105e-18}};

// e to the power of x, for x from -40 to 0.
DoubleDouble exp_for_erf(DoubleDouble x) {
  // The first part of log(2) is short, so that its multiples are exact.
  constexpr DoubleDouble split_ln2{0.693147180559663, 2.8235290563031577e-13};
  constexpr std::array<double, 10> terms_from_fourth{
      0.0416666666666667,    0.008333333333333347,   0.0013888888888867633,  0.00019841269841480719,
      2.480158735605815e-05, 2.7557318923860444e-06, 2.7557248009021353e-07, 2.5052300237826445e-08,
      2.092255183563157e-09, 1.602472219709932e-10};

  const double twos = std::rint(x.rounded() * std::numbers::log2e);
  const DoubleDouble rest = x + (-twos * split_ln2.high) + (-twos * split_ln2.low);
  const DoubleDouble head = ((((rest * (1.0 / 6)) + 0.5) * rest + 1) * rest) + 1;
  const DoubleDouble tail = squared(squared(rest)) * estrin(terms_from_fourth, rest.high);
  const DoubleDouble sum = head + tail.high;
  const auto scale = std::bit_cast<double>(static_cast<std::uint64_t>(1023 + twos) << 52);
  return {sum.high * scale, (sum.low + tail.low) * scale};
}

double erf_of_magnitude(double x) {
  if (x >= 6) return 1;
  if (x >= 1) return (-exp_for_erf((x < 3.7 ? log_erfc_near : log_erfc_far).at(x)) + 1).rounded();
  return (erf_over_x.at(x * x) * x).rounded();
}

}  // namespace
}  // namespace detail

double erf(double x) {
  if (std::isnan(x)) return std::numeric_limits<double>::quiet_NaN();
  return std::copysign(detail::erf_of_magnitude(std::abs(x)), x);
}

}  // namespace lockstep::maths
