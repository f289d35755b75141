// Attributes and metadata that restrict one value become instructions that make it poison.
#include "harness/read/ir/builder.h"

static Type condition_type(Type type) { return (Type){.bits = 1, .lanes = type.lanes}; }

static uint32_t compare(IrBuilder *builder, const char *predicate, uint32_t a, uint32_t b) {
  return ir_compute(builder, "G_ICMP", 0, condition_type(ir_register_type(builder, a)),
                    IR_USES(IR_PREDICATE(predicate), IR_REGISTER(a), IR_REGISTER(b)));
}

static uint32_t combine(IrBuilder *builder, const char *opcode, uint32_t a, uint32_t b) {
  return ir_compute(builder, opcode, 0, ir_register_type(builder, a),
                    IR_USES(IR_REGISTER(a), IR_REGISTER(b)));
}

static uint32_t small_splat(IrBuilder *builder, Type type, uint64_t value) {
  return ir_splat(builder, type, bits_from_u64(builder->arena, type.bits, value));
}

static uint32_t poison_if(IrBuilder *builder, uint32_t broken, uint32_t value) {
  Type type = ir_register_type(builder, value);
  uint32_t poison = ir_compute(builder, "POISON", 0, type, (Operands){0});
  return ir_compute(builder, "G_SELECT", 0, type,
                    IR_USES(IR_REGISTER(broken), IR_REGISTER(poison), IR_REGISTER(value)));
}

// Each pair of bounds may wrap, so the test is on the distance from the lower one.
static uint32_t outside_ranges(IrBuilder *builder, uint32_t value, Bounds bounds) {
  Type type = ir_register_type(builder, value);
  uint32_t outside = small_splat(builder, condition_type(type), 1);
  for (uint32_t i = 0; i + 1 < bounds.count && !builder->refusal; i += 2) {
    uint32_t low = ir_splat(builder, type, bounds.items[i]);
    uint32_t high = ir_splat(builder, type, bounds.items[i + 1]);
    uint32_t distance = combine(builder, "G_SUB", value, low);
    uint32_t length = combine(builder, "G_SUB", high, low);
    outside = combine(builder, "G_AND", outside, compare(builder, "uge", distance, length));
  }
  return outside;
}

static uint32_t guard_pointer(IrBuilder *builder, uint32_t value, const Attributes *attributes) {
  return ir_compute(builder, "POINTER_GUARD", 0, ir_register_type(builder, value),
                    IR_USES(IR_REGISTER(value), IR_IMMEDIATE(attributes->nonnull),
                            IR_IMMEDIATE((int64_t)attributes->align)));
}

static uint32_t guard(IrBuilder *builder, uint32_t value, const Attributes *attributes) {
  Type type = ir_register_type(builder, value);
  EACH (bounds, attributes->ranges)
    value = poison_if(builder, outside_ranges(builder, value, *bounds), value);
  if (attributes->excluded_classes) {
    uint32_t excluded =
        ir_compute(builder, "G_IS_FPCLASS", 0, condition_type(type),
                   IR_USES(IR_REGISTER(value), IR_IMMEDIATE(attributes->excluded_classes)));
    value = poison_if(builder, excluded, value);
  }
  if (attributes->nonnull || attributes->align > 1)
    value = guard_pointer(builder, value, attributes);
  if (attributes->noundef)
    ir_emit(builder, "NOUNDEF", 0, (Registers){0}, IR_USES(IR_REGISTER(value)));
  return value;
}

bool ir_attributes_restrict(const Attributes *attributes) {
  return attributes->ranges.count || attributes->excluded_classes || attributes->nonnull ||
         attributes->align > 1;
}

Registers ir_apply_attributes(IrBuilder *builder, Registers value, const Attributes *attributes) {
  Registers guarded = {0};
  EACH (member, value)
    PUSH(builder->arena, guarded, builder->refusal ? *member : guard(builder, *member, attributes));
  return guarded;
}
