// What IR programs are made of: a row for each instruction and intrinsic, and for each idiom that
// back ends look for. A row is a pattern of IR, whose last line gives a value of type T.
//
// In a pattern, `;` ends a line, and a last line that is only a name picks the result.
//   `a|b`    one of them; all that begin with = take the same place in their lists
//   ?        any value, which may be the result of another row. ?a to ?z: one value, several times
//   ^        after icmp, fcmp or align: any; after vctp: the bits of T's element
//   *        perhaps signext or zeroext, for the type ahead of it
//   %a, a:   a name of the row's own; %0 is the block in which it begins. So is @a
// A capital is a type, or after a dot its suffix in the name of an intrinsic:
//   T  the result      E  its element      B, I, Q  its lanes of i1, of integers as wide, of i32
//   W  wider than T    N  narrower         U, F     its lanes of any integer, of any float
//   V  any vector of E Y  V, narrower      M        V's lanes of i1
//   D  twice T's lanes S  as large as T    J        any one integer
//   A, G, K  any type  P  a pointer        X        an index
// # and a letter is a constant of whatever type is due:
//   c  any             z, o, a  0, 1, -1   t, h     the width less 1; half of it
//   s  an amount       r  the same again   w        the width less that amount
//   m, p  2^amount - 1 and 2^amount        x, y, u  the greatest, least and unsigned greatest of T
//   i  a lane          k  a shuffle's mask
//   e  below T's bits  l, n  T's lanes, and their negative; f: one less
//   g  E's bytes       d  a small offset   q        a length in bytes
//   8  eight           B  some whole bytes W        the width     v  classes of floats
#pragma once

#include "model/program/program.h"

typedef enum {
  INTEGERS = 1 << 0, // i1 is one
  BOOLEANS = 1 << 1,
  FLOATS = 1 << 2,
  POINTERS = 1 << 3,
  SCALARS = 1 << 4,
  VECTORS = 1 << 5,
  BYTES = 1 << 6,    // only elements of 8, 16, 32 or 64 bits
  QUADWORD = 1 << 7, // only 128 bits, in elements of 8 to 32
  EFFECT = 1 << 8,   // it has no result
} RowClass;

#define NOT_ON_GPU "^-mtriple=(?!amdgcn)"

typedef struct Row {
  const char *name;
  uint32_t classes; // that T may be of
  uint32_t weight;  // how often it is chosen for an operand
  const char *pattern;
  unsigned since;   // the first release that compiles it, or 0
  const char *only; // a regular expression that llc's flags must match, or NULL
  const char *type; // the one type that T may be, or NULL
} Row;
typedef LIST(const Row *) Rows;

// Each of these ends with a row that has no name.
extern const Row instruction_rows[], idiom_rows[], founding_rows[];

// All of them. Stored sweeps depend on the order.
Rows ir_rows(Arena *arena);
// Whether it may go with some machine of the target.
bool row_suits(const Row *row, const char *triple);
bool row_gives(const Row *row, Type type);
