// Maps getelementptr to pointer additions.
#include "harness/read/ir/builder.h"

#include <stdlib.h>

// The C API does not give it. An entry of the layout is p[SPACE]:SIZE:ABI[:PREFERRED[:INDEX]].
uint32_t ir_index_width(const IrBuilder *builder, Type pointer) {
  const char *entry = NULL;
  for (const char *at = builder->layout_text; (at = strstr(at, "-p")); at++) {
    const char *digits = at + strcspn(at, "0123456789:");
    if (strtoul(digits, NULL, 10) == pointer.address_space)
      entry = at;
  }
  for (int field = 0; entry && field < 4; field++) {
    entry += 1 + strcspn(entry + 1, ":-");
    entry = *entry == ':' ? entry : NULL;
  }
  return entry ? strtoul(entry + 1, NULL, 10) : pointer.bits;
}

uint32_t ir_advance(IrBuilder *builder, uint32_t pointer, uint64_t offset) {
  Type type = ir_register_type(builder, pointer), index = {.bits = ir_index_width(builder, type)};
  if (!offset)
    return pointer;
  uint32_t step = ir_splat(builder, index, bits_from_u64(builder->arena, index.bits, offset));
  return ir_compute(builder, "G_PTR_ADD", FLAG_NUW, type,
                    IR_USES(IR_REGISTER(pointer), IR_REGISTER(step)));
}

// A scalar operand stands for each element of a vector of addresses.
static uint32_t broadcast(IrBuilder *builder, LLVMValueRef operand, uint32_t lanes) {
  uint32_t reg = ir_register(builder, operand);
  Type type = ir_register_type(builder, reg);
  if (type.lanes == lanes)
    return reg;
  type.lanes = lanes;
  return ir_compute(builder, "G_SPLAT_VECTOR", 0, type, IR_USES(IR_REGISTER(reg)));
}

typedef struct {
  Type offset_type;
  uint32_t pointer_flags, offset_flags;
  uint32_t pointer;
  int64_t total; // the register with the sum of the offsets so far, or -1
} Address;

static uint32_t offset_constant(IrBuilder *builder, const Address *address, uint64_t value) {
  return ir_splat(builder, address->offset_type,
                  bits_from_u64(builder->arena, address->offset_type.bits, value));
}

static uint32_t scaled_index(IrBuilder *builder, const Address *address, LLVMValueRef index,
                             uint64_t size) {
  Type type = address->offset_type;
  uint32_t offset = broadcast(builder, index, type.lanes),
           width = ir_register_type(builder, offset).bits;
  if (width != type.bits)
    offset = ir_compute(builder, width < type.bits ? "G_SEXT" : "G_TRUNC",
                        width < type.bits ? 0 : address->offset_flags, type,
                        IR_USES(IR_REGISTER(offset)));
  if (size == 1)
    return offset;
  uint32_t factor = offset_constant(builder, address, size);
  return ir_compute(builder, "G_MUL", address->offset_flags, type,
                    IR_USES(IR_REGISTER(offset), IR_REGISTER(factor)));
}

// The flags also forbid the running sum of the offsets to wrap. Taking each step as the difference
// of two such sums carries that poison into the address.
static void add_offset(IrBuilder *builder, Address *address, uint32_t offset) {
  uint32_t total = offset;
  if (address->total >= 0 && (address->offset_flags & FLAG_NSW)) {
    total = ir_compute(builder, "G_ADD", address->offset_flags, address->offset_type,
                       IR_USES(IR_REGISTER(address->total), IR_REGISTER(offset)));
    offset = ir_compute(builder, "G_SUB", 0, address->offset_type,
                        IR_USES(IR_REGISTER(total), IR_REGISTER(address->total)));
  }
  address->total = total;
  address->pointer = ir_compute(builder, "G_PTR_ADD", address->pointer_flags,
                                ir_register_type(builder, address->pointer),
                                IR_USES(IR_REGISTER(address->pointer), IR_REGISTER(offset)));
}

void ir_address(IrBuilder *builder, LLVMValueRef value, Registers defs) {
  Type result = ir_register_type(builder, defs.items[0]);
  LLVMTypeRef type = LLVMGetGEPSourceElementType(value);
  uint32_t width = ir_index_width(builder, result);
  // G_PTR_ADD keeps the high bits only of a pointer of more than 64 bits.
  if ((width != result.bits && result.bits <= 64) || !ir_has_fixed_size(builder, type)) {
    ir_without_meaning(builder, "getelementptr with a narrow index or a scalable type", value,
                       defs);
    return;
  }
  LLVMGEPNoWrapFlags stated = LLVMGEPGetNoWrapFlags(value);
  bool nusw = stated & (LLVMGEPFlagNUSW | LLVMGEPFlagInBounds);
  uint32_t nuw = stated & LLVMGEPFlagNUW ? FLAG_NUW : 0;
  Address address = {.offset_type = {.bits = width, .lanes = result.lanes},
                     .pointer_flags = nuw | (nusw ? FLAG_NUSW : 0) |
                                      (stated & LLVMGEPFlagInBounds ? FLAG_INBOUNDS : 0),
                     .offset_flags = nuw | (nusw ? FLAG_NSW : 0),
                     .pointer = broadcast(builder, LLVMGetOperand(value, 0), result.lanes),
                     .total = -1};
  for (int i = 1; i < LLVMGetNumOperands(value) && !builder->refusal; i++) {
    LLVMValueRef index = LLVMGetOperand(value, i);
    if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
      bool is_splat = LLVMGetTypeKind(LLVMTypeOf(index)) == LLVMVectorTypeKind;
      unsigned field =
          LLVMConstIntGetZExtValue(is_splat ? LLVMGetAggregateElement(index, 0) : index);
      uint64_t offset = LLVMOffsetOfElement(builder->layout, type, field);
      if (offset)
        add_offset(builder, &address, offset_constant(builder, &address, offset));
      type = LLVMStructGetTypeAtIndex(type, field);
      continue;
    }
    type = i > 1 ? LLVMGetElementType(type) : type;
    if (!LLVMIsNull(index))
      add_offset(builder, &address,
                 scaled_index(builder, &address, index, LLVMABISizeOfType(builder->layout, type)));
  }
  ir_emit(builder, "COPY", 0, defs, IR_USES(IR_REGISTER(address.pointer)));
}
