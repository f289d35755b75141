// The intrinsics of LLVM IR that belong to no target and have no generic opcode.
#include "model/ops/floats.h"
#include "model/ops/ops.h"

static void reverse(Step *s) {
  for (uint32_t i = 0; i < s->in[0].count; i++)
    s->out[0].at[i] = s->in[0].at[s->in[0].count - 1 - i];
}

enum { LEFT, RIGHT };

// The two vectors side by side, moved by so many elements.
static void splice(Step *s) {
  uint32_t count = s->in[0].count;
  uint64_t offset = immediate(s, 2);
  if (offset > count)
    machine_fail(s->m, "%s past the end", s->instruction->opcode);
  for (uint32_t i = 0; i < count && !s->m->failure; i++) {
    uint32_t from = i + (uint32_t)(parameter(s) == LEFT ? offset : count - offset);
    s->out[0].at[i] = s->in[from / count].at[from % count];
  }
}

static void interleave(Step *s) {
  uint32_t ways = s->instruction->uses.count;
  for (uint32_t i = 0; i < s->out[0].count; i++)
    s->out[0].at[i] = s->in[i % ways].at[i / ways];
}

static void deinterleave(Step *s) {
  uint32_t ways = s->instruction->defs.count;
  for (uint32_t i = 0; i < s->in[0].count; i++)
    s->out[i % ways].at[i / ways] = s->in[0].at[i];
}

static Term lane_number(Step *s) { return t_const(s->g, s->width, s->lane); }

static void count_trailing_zero_elements(Step *s) {
  Graph *g = s->g;
  uint32_t width = s->out[0].type.bits, count = s->in[0].count;
  Term first = t_const(g, width, count), none = t_bool(g, true);
  if (width < 32 && count >> width)
    machine_fail(s->m, "%s with too narrow a result", s->instruction->opcode);
  for (uint32_t i = count; i--;) {
    Term zero = t_is_zero(g, s->in[0].at[i].bits);
    first = t_ite(g, zero, first, t_const(g, width, i));
    none = t_and(g, none, zero);
  }
  Element result = {.bits = first, .poison = value_whole(g, s->in[0]).poison};
  s->out[0].at[0] = machine_violate(s->m, result, t_and(g, none, t_bool(g, immediate(s, 1))));
}

static void last_active(Step *s) {
  Element result = s->in[2].at[0];
  for (uint32_t i = 0; i < s->in[0].count; i++)
    result = element_ite(s->g, s->in[1].at[i].bits, s->in[0].at[i], result);
  s->out[0].at[0] = (Element){
      .bits = result.bits, .poison = t_or(s->g, result.poison, value_whole(s->g, s->in[1]).poison)};
}

static Term multiply_without_carries(Step *s) {
  Graph *g = s->g;
  Term product = t_zero(g, s->width);
  for (uint32_t i = 0; i < s->width; i++) {
    Term shifted = t_binary(g, T_SHL, s->x[0], t_const(g, s->width, i));
    product =
        t_xor(g, product, t_and(g, shifted, t_sext(g, t_extract(g, s->x[1], i, 1), s->width)));
  }
  return product;
}

// The nearest float is at most one step from the wanted one.
static Term truncate_directed(Step *s) {
  Graph *g = s->g;
  const char *mode = s->instruction->uses.count == 2 ? operand(s, 1)->text : NULL;
  Term x = f_number(g, f_input(s->m, s->x[0])), nearest = t_convert(g, T_FCONVERT, x, s->width);
  if (mode && strstr(mode, "round.tonearest\""))
    return f_output(s->m, nearest);
  Term back = t_unary(g, T_FABS, t_convert(g, T_FCONVERT, nearest, term_width(g, x)));
  Term size = t_unary(g, T_FABS, x), outward = t_bool(g, false);
  if (mode && strstr(mode, "round.upward"))
    outward = t_not(g, t_sign(g, x));
  else if (mode && strstr(mode, "round.downward"))
    outward = t_sign(g, x);
  else if (!mode || !strstr(mode, "round.towardzero"))
    machine_fail(s->m, "%s in this mode", s->instruction->opcode);
  Term up = t_add(g, nearest, t_zext(g, t_binary(g, T_FLT, back, size), s->width));
  Term down = t_sub(g, nearest, t_zext(g, t_binary(g, T_FLT, size, back), s->width));
  return f_output(s->m, t_ite(g, outward, up, down));
}

// Only llvm.invariant.end may use the result.
static void token(Step *s) {
  s->out[0].at[0] = element_of(s->g, machine_choice(s->m, s->out[0].type.bits));
}

#define WAYS(n)                                                                                    \
  {WHOLE("llvm.vector.interleave" #n, "v=k", interleave, 0)}, {                                    \
    WHOLE("llvm.vector.deinterleave" #n, "k=v", deinterleave, 0)                                   \
  }

static const Operation operations[] = {
    {WHOLE("llvm.vector.reverse", "v=v", reverse, 0)},
    {WHOLE("llvm.vector.splice.left", "v=vv#", splice, LEFT)},
    {WHOLE("llvm.vector.splice.right", "v=vv#", splice, RIGHT)},
    WAYS(2),
    WAYS(3),
    WAYS(4),
    WAYS(5),
    WAYS(6),
    WAYS(7),
    WAYS(8),
    {ELEMENTWISE("llvm.stepvector", "v=*", lane_number, 0)},
    {WHOLE("llvm.experimental.cttz.elts", "x=v#", count_trailing_zero_elements, 0)},
    {WHOLE("llvm.experimental.vector.extract.last.active", "e=vbe", last_active, 0)},
    {ELEMENTWISE("llvm.clmul", "i=ii", multiply_without_carries, 0)},
    {FLOATING("llvm.fptrunc.round", "N=f*", truncate_directed, 0)},
    {WHOLE("llvm.invariant.start", "p=*", token, 0)},
};

const Family intrinsics_family = {"intrinsics", NULL, operations, COUNT_OF(operations)};
