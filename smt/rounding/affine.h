// Affine arithmetic: a real number as a centre plus multiples of unknowns that each lie between -1
// and 1. An error that a later step undoes then cancels, as it does in Newton's method.
#pragma once

#include "model/term/primitives.h"

enum { MAX_UNKNOWNS = 96 };

typedef struct {
  Quad centre, weights[MAX_UNKNOWNS];
} Affine;

// How many unknowns are in use. Past MAX_UNKNOWNS, no result means anything.
typedef unsigned Unknowns;

// Adds a new unknown with this weight.
void affine_widen(Affine *a, Quad weight, Unknowns *unknowns);
// a b + c
Affine affine_fused(const Affine *a, const Affine *b, const Affine *c, Unknowns *unknowns);

Quad affine_radius(const Affine *a);
// The greatest distance from `value`.
Quad affine_distance(const Affine *a, Quad value);
