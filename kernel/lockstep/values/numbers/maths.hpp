// Elementary functions that give the same bits on every CPU, which those of <cmath> do not.
// std::sqrt, abs, floor, ceil, round and fmod are exact, and need no replacement.
#pragma once

namespace lockstep::maths {

double exp(double x);
double expm1(double x);
double log(double x);
double log1p(double x);
double log2(double x);
double log10(double x);
double pow(double base, double exponent);
double cbrt(double x);
double hypot(double x, double y);
double sin(double x);
double cos(double x);
double tan(double x);
double asin(double x);
double acos(double x);
double atan(double x);
double atan2(double y, double x);
double sinh(double x);
double cosh(double x);
double tanh(double x);
double erf(double x);
double lgamma(double x);

}  // namespace lockstep::maths
