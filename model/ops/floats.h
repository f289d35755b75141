// What float meanings share: the formats, classes of values, denormal modes and the choice of NaN.
#pragma once

#include "model/state/machine.h"

bool float_width_is_known(uint32_t width);
// Stored bits, without the leading one.
uint32_t float_fraction_bits(uint32_t width);
static inline uint32_t float_exponent_bits(uint32_t width) {
  return width - 1 - float_fraction_bits(width);
}
static inline int32_t float_bias(uint32_t width) {
  return (1 << (float_exponent_bits(width) - 1)) - 1;
}

// Rounded to the format.
Term f_const(Graph *g, uint32_t width, double value);
// 2^exponent, which must not be denormal; infinity if it is too large.
Term f_power_of_two(Graph *g, uint32_t width, int64_t exponent);
// Equal to x unless that is a NaN, and free of the choice of one.
Term f_number(Graph *g, Term x);
// Equal to x unless that is a NaN, and then always the same one.
Term f_canonical(Graph *g, Term x);
Term f_exponent(Graph *g, Term x); // the biased field
Term f_fraction(Graph *g, Term x);
Term f_with_sign(Graph *g, Term x, Term sign);
Term f_quiet(Graph *g, Term nan);

static inline Term f_is_nan(Graph *g, Term x) { return t_unary(g, T_FISNAN, x); }
Term f_is_signalling(Graph *g, Term x);
Term f_is_infinite(Graph *g, Term x);
Term f_is_zero(Graph *g, Term x);
Term f_is_denormal(Graph *g, Term x);
// Ten bits, of which one is set, in the order of llvm.is.fpclass.
Term f_classes(Graph *g, Term x);

// Whether conversions from integers are the only way in which inputs reach the float, other than
// by choosing between floats.
bool f_is_made_of_integers(Graph *g, Term x);

// A denormal becomes a zero of its sign.
Term f_flush(Graph *g, Term x);
// An operand, as arithmetic sees it in the current mode.
Term f_input(Machine *m, Term x);
// The result of arithmetic: flushed as the mode says, and with the freedom that a NaN has.
Term f_output(Machine *m, Term x);
// That freedom alone: any NaN in `before`, any quiet NaN in `after` or if `quiet`.
Term f_any_nan(Machine *m, Term x, bool quiet);
// A zero of either sign, where x is zero.
Term f_any_zero(Machine *m, Term x);

// A finite, nonzero value as significand * 2^(exponent - fraction bits), with the leading one set.
typedef struct {
  Term significand; // one bit wider than the fraction
  Term exponent;    // signed, 32 bits
} Unpacked;
Unpacked f_unpack(Graph *g, Term x);

// What a verdict on constrained operations assumes.
extern const char default_environment[];

// The start of a row whose meaning honours the fast-math flags.
#define FLOATING(name, types, meaning, value)                                                      \
  ELEMENTWISE(name, types, meaning, value), .flags = FLAGS_FAST_MATH
// The same for an operation that no flag lets a compiler approximate, such as rounding to an
// integer.
#define EXACT(name, types, meaning, value)                                                         \
  ELEMENTWISE(name, types, meaning, value), .flags = (FLAGS_FAST_MATH & ~FLAGS_INEXACT)
