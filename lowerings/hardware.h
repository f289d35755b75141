// Models of AMDGPU float instructions. docs/catalog.md says what each one assumes.
#pragma once

#include "lowerings/floats.h"

#include <float.h>

// The conversions saturate, as the hardware's do. A right lowering never depends on that.
static inline uint32_t convert_to_u32(double value) {
  return value >= 0x1p32 ? UINT32_MAX : value > 0 ? (uint32_t)value : 0;
}

static inline uint32_t convert_to_s32(double value) {
  return isnan(value) ? 0 : (uint32_t)(int32_t)fmax(-0x1p31, fmin(value, 0x1p31 - 1));
}

static inline float flush_denormal(float value) {
  return fabsf(value) < FLT_MIN ? copysignf(0, value) : value;
}

// amdgcn.rcp and G_AMDGPU_RCP_IFLAG, at their best: correctly rounded.
static inline float reciprocal32(float value) { return flush_denormal(1 / flush_denormal(value)); }
static inline double reciprocal64(double value) { return 1 / value; }
// amdgcn.rsq, taken as two correctly rounded steps.
static inline double reciprocal_root64(double value) { return 1 / sqrt(value); }
// amdgcn.sqrt, amdgcn.exp2 and amdgcn.log, at their best too.
static inline float root32(float value) { return sqrtf(flush_denormal(value)); }
static inline float power_of_two32(float value) {
  return flush_denormal((float)exp2((double)value));
}
static inline float logarithm32(float value) { return (float)log2((double)flush_denormal(value)); }
