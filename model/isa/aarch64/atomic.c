// Ordered and exclusive accesses, atomic updates and barriers. How they implement the orderings is
// from the C/C++ Atomics ABI for the Arm 64-bit Architecture.
#include "model/isa/aarch64/lanes.h"
#include "model/isa/ordered.h"
#include "model/ops/floats.h"

#define SIZES "{B,H,W,X}"
#define ORDERS "{,A,L,AL}"

static uint32_t size_in(const Act *a, uint32_t part) { return 1U << chosen(a, part); }

// A result that goes to the zero register is not acquired.
static uint32_t strength_in(Act *a, uint32_t part, bool discards) {
  return SEQUENTIAL | (chosen(a, part) & (discards ? RELEASES : ACQUIRES | RELEASES));
}

// The first register has the bytes at the lower address.
static Term pair_of(Act *a, Bitfield first, Bitfield second) {
  return bytes_joined(a->g, a->p->big_endian, get_field(a, first), get_field(a, second));
}

static void put_pair(Act *a, Bitfield first, Bitfield second, Term value) {
  uint32_t size = first.width / 8;
  put_field(a, first, bytes_within(a->g, a->p->big_endian, value, 0, size));
  put_field(a, second, bytes_within(a->g, a->p->big_endian, value, size, size));
}

static Term offset_base(Act *a, uint32_t base) {
  return t_add_const(a->g, get(a, base), operand_total(a) > base + 1 ? number_at(a, base + 1) : 0);
}

static void load_acquiring(Act *a) {
  put(a, 0, ordered_load(a, get(a, 1), size_in(a, 0), (uint32_t)a->row->parameter));
}

static void store_releasing(Act *a) {
  ordered_store(a, get(a, 1), t_zext(a->g, get(a, 0), 8 * size_in(a, 0)), RELEASES | SEQUENTIAL);
}

static void unscaled(Act *a) {
  static const uint32_t sizes[] = {1, 2, 4, 4, 8, 1, 2, 4, 8, 16, 1, 1, 2, 2, 4};
  enum { FIRST_SIGNED = 10 };
  uint32_t size = sizes[chosen(a, 1)];
  if (chosen(a, 0))
    ordered_store(a, offset_base(a, 1), t_zext(a->g, get(a, 0), 8 * size), RELEASES | SEQUENTIAL);
  else
    put(a, 0,
        extend(a->g, chosen(a, 1) >= FIRST_SIGNED,
               ordered_load(a, offset_base(a, 1), size, ACQUIRES), width_at(a, 0)));
}

static void load_pair_acquiring(Act *a) {
  put_pair(a, field_at(a, 0), field_at(a, 1),
           ordered_load(a, get(a, 2), width_at(a, 0) / 4, ACQUIRES));
}

static void store_pair_releasing(Act *a) {
  ordered_store(a, get(a, 2), pair_of(a, field_at(a, 0), field_at(a, 1)), RELEASES | SEQUENTIAL);
}

static void load_exclusive(Act *a) {
  uint32_t strength = chosen(a, 0) ? ACQUIRES | SEQUENTIAL : 0;
  if (chosen(a, 1))
    put_pair(a, field_at(a, 0), field_at(a, 1),
             load_reserved(a, get(a, 2), 2 * size_in(a, 2), strength));
  else
    put(a, 0, load_reserved(a, get(a, 1), size_in(a, 2), strength));
}

static void store_exclusive(Act *a) {
  uint32_t base = 2 + chosen(a, 1);
  Term value = chosen(a, 1) ? pair_of(a, field_at(a, 1), field_at(a, 2))
                            : t_zext(a->g, get(a, 1), 8 * size_in(a, 2));
  for (uint32_t i = 1; i <= base; i++)
    if (!field_at(a, 0).is_zero && !field_at(a, i).is_zero &&
        field_at(a, 0).unit == field_at(a, i).unit)
      act_refuse(a, "a status register that is also a source");
  put(a, 0,
      t_not(a->g,
            store_conditional(a, get(a, base), value, chosen(a, 0) ? RELEASES | SEQUENTIAL : 0)));
}

static void swap_if(Act *a) {
  uint32_t bits = 8 * size_in(a, 1), strength = strength_in(a, 0, field_at(a, 0).is_zero);
  put(a, 0,
      ordered_swap_if(a, get(a, 3), t_zext(a->g, get(a, 1), bits), t_zext(a->g, get(a, 2), bits),
                      strength, strength));
}

static void swap_pair_if(Act *a) {
  uint32_t strength = strength_in(a, 0, false);
  put_pair(a, member_at(a, 0, 0), member_at(a, 0, 1),
           ordered_swap_if(a, get(a, 3), pair_of(a, member_at(a, 1, 0), member_at(a, 1, 1)),
                           pair_of(a, member_at(a, 2, 0), member_at(a, 2, 1)), strength, strength));
}

#define UPDATES "{SWP,LDCLR,LDSET,LDADD,LDEOR,LDSMAX,LDSMIN,LDUMAX,LDUMIN}"

static Term combine(Act *a, Term old, Term x) {
  static const char *const opcodes[] = {NULL,     "G_AND",  "G_OR",   "G_ADD", "G_XOR",
                                        "G_SMAX", "G_SMIN", "G_UMAX", "G_UMIN"};
  x = matched(a, 0, "LDCLR") ? t_not(a->g, x) : x;
  return chosen(a, 0) ? operation_on_terms(a->m, opcodes[chosen(a, 0)], old, x) : x;
}

static void update(Act *a) {
  put(a, 0,
      ordered_update(a, get(a, 2), t_zext(a->g, get(a, 1), 8 * size_in(a, 2)), combine,
                     strength_in(a, 1, field_at(a, 0).is_zero)));
}

static void update_pair(Act *a) {
  put_pair(a, field_at(a, 0), field_at(a, 1),
           ordered_update(a, get(a, 4), pair_of(a, field_at(a, 2), field_at(a, 3)), combine,
                          strength_in(a, 1, false)));
}

// These always give the default NaN.
static Term combine_floats(Act *a, Term old, Term x) {
  static const char *const opcodes[] = {"G_FADD", "G_FMAXNUM_IEEE", "G_FMINNUM_IEEE", "G_FMAXIMUM",
                                        "G_FMINIMUM"};
  Graph *g = a->g;
  bool brain = chosen(a, 1);
  Term low = brain ? t_zero(g, 16) : 0;
  Term number = arm_number(a, opcodes[chosen(a, 2)], t_concat(g, old, low), t_concat(g, x, low));
  number = with_nan(g, number, f_quiet(g, t_zero(g, term_width(g, number))));
  return brain ? a64_to_bfloat(g, number) : number;
}

static void update_float(Act *a) {
  uint32_t source = !chosen(a, 0);
  Term old = ordered_update(a, get(a, source + 1), get(a, source), combine_floats,
                            strength_in(a, 3, !source));
  if (source)
    put(a, 0, old);
}

// Only a barrier for the inner shareable domain, or a larger one, reaches the other threads.
static void memory_barrier(Act *a) {
  static const uint32_t sets[] = {FULL_BARRIER, READ_READ | READ_WRITE, WRITE_WRITE, FULL_BARRIER};
  enum { NOT_SHARED = 1 };
  int64_t option = number_at(a, 0);
  if (option % 4 == 0)
    act_refuse(a, "this option");
  barrier(a, option / 4 == NOT_SHARED ? 0 : sets[option & 3]);
}

static const Row rows[] = {
    {ROW("LDAR" SIZES, load_acquiring, ACQUIRES | SEQUENTIAL)},
    {ROW("LDAPR" SIZES, load_acquiring, ACQUIRES)},
    {ROW("STLR" SIZES, store_releasing, 0)},
    {ROW("{LDAPUR,STLUR}{B,H,,W,X,b,h,s,d,q,SBW,SBX,SHW,SHX,SW}i", unscaled, 0)},
    {ROW("LDIAPP{W,X}", load_pair_acquiring, 0)},
    {ROW("STILP{W,X}", store_pair_releasing, 0)},
    {ROW("LD{,A}X{R,P}" SIZES, load_exclusive, 0)},
    {ROW("ST{,L}X{R,P}" SIZES, store_exclusive, 0), .may_fail = true},
    {ROW("CLREX", drop_reservation, 0)},
    {ROW("CAS" ORDERS SIZES, swap_if, 0)},
    {ROW("CASP" ORDERS "{W,X}", swap_pair_if, 0)},
    {ROW(UPDATES ORDERS SIZES, update, 0)},
    {ROW("{SWP,LDCLR,LDSET}P" ORDERS, update_pair, 0)},
    {ROW("{LD,ST}{,B}F{ADD,MAXNM,MINNM,MAX,MIN}" ORDERS "{H,S,D,}", update_float, 0)},
    {ROW("{DMB,DSB}", memory_barrier, 0)},
};

const RowFamily a64_atomic_rows = {"Arm Architecture Reference Manual, B2 and C6.2", rows,
                                   COUNT_OF(rows)};
