#include "smt/rounding/affine.h"

// More than the relative error of the sums and products below.
static const double ROUNDING = 0x1p-104;

static Quad size_of(Quad x) { return x < 0 ? -x : x; }

void affine_widen(Affine *a, Quad weight, Unknowns *unknowns) {
  if (*unknowns < MAX_UNKNOWNS)
    a->weights[*unknowns] = weight * (1 + (Quad)ROUNDING);
  ++*unknowns;
}

Affine affine_fused(const Affine *a, const Affine *b, const Affine *c, Unknowns *unknowns) {
  Affine out = {.centre = a->centre * b->centre + c->centre};
  for (unsigned i = 0; i < MAX_UNKNOWNS; i++)
    out.weights[i] = a->centre * b->weights[i] + b->centre * a->weights[i] + c->weights[i];
  Quad size = affine_distance(a, 0) * affine_distance(b, 0) + affine_distance(c, 0);
  affine_widen(&out, affine_radius(a) * affine_radius(b) + size * ROUNDING, unknowns);
  return out;
}

Quad affine_radius(const Affine *a) {
  Quad radius = 0;
  for (unsigned i = 0; i < MAX_UNKNOWNS; i++)
    radius += size_of(a->weights[i]);
  return radius * (1 + (Quad)ROUNDING);
}

Quad affine_distance(const Affine *a, Quad value) {
  return size_of(a->centre - value) + affine_radius(a);
}
