// AMDGPU's buffer fat pointers, in address space 7. LLVM's "User Guide for AMDGPU Backend" defines
// one as a resource and a 32-bit offset: it is passed as that pair, and an access through it is a
// raw buffer access.
#include "harness/read/ir/builder.h"

static const Type resource_type = {.bits = 128, .address_space = 8, .pointer = true};
static const Type offset_type = {.bits = 32}, whole_type = {.bits = 160};

static bool is_fat(Type type) {
  return type.pointer && type.address_space == 7 && type.bits == 160 && !type.lanes;
}

LLVMTypeRef ir_passed_type(IrBuilder *builder, LLVMTypeRef type) {
  if (LLVMGetTypeKind(type) != LLVMPointerTypeKind || !is_fat(ir_type(builder, type)))
    return type;
  LLVMTypeRef members[] = {LLVMPointerTypeInContext(builder->context, 8),
                           LLVMInt32TypeInContext(builder->context)};
  return LLVMStructTypeInContext(builder->context, members, 2, false);
}

static uint32_t convert(IrBuilder *builder, const char *opcode, Type type, uint32_t reg) {
  return ir_compute(builder, opcode, 0, type, IR_USES(IR_REGISTER(reg)));
}

static uint32_t joined(IrBuilder *builder, Type type, uint32_t resource, uint32_t offset) {
  uint32_t high = convert(builder, "G_PTRTOINT", (Type){.bits = 128}, resource);
  uint32_t low = convert(builder, "G_ZEXT", whole_type, offset);
  uint32_t bits = ir_compute(builder, "G_INSERT", 0, whole_type,
                             IR_USES(IR_REGISTER(low), IR_REGISTER(high), IR_IMMEDIATE(32)));
  return convert(builder, "G_INTTOPTR", type, bits);
}

static Registers parts_of(IrBuilder *builder, uint32_t pointer) {
  uint32_t bits = convert(builder, "G_PTRTOINT", whole_type, pointer);
  uint32_t high = ir_compute(builder, "G_EXTRACT", 0, (Type){.bits = 128},
                             IR_USES(IR_REGISTER(bits), IR_IMMEDIATE(32)));
  Registers parts = {0};
  PUSH(builder->arena, parts, convert(builder, "G_INTTOPTR", resource_type, high));
  PUSH(builder->arena, parts, convert(builder, "G_TRUNC", offset_type, bits));
  return parts;
}

Registers ir_as_passed(IrBuilder *builder, LLVMTypeRef type, Registers value) {
  return ir_passed_type(builder, type) == type ? value : parts_of(builder, value.items[0]);
}

Registers ir_as_received(IrBuilder *builder, LLVMTypeRef type, Registers passed) {
  if (ir_passed_type(builder, type) == type)
    return passed;
  Registers value = {0};
  PUSH(builder->arena, value,
       joined(builder, ir_type(builder, type), passed.items[0], passed.items[1]));
  return value;
}

static uint32_t zero_offset(IrBuilder *builder) {
  return ir_splat(builder, offset_type, bits_from_u64(builder->arena, 32, 0));
}

static bool map_cast(IrBuilder *builder, LLVMValueRef value, Registers defs) {
  uint32_t source = ir_register(builder, LLVMGetOperand(value, 0));
  Type type = ir_register_type(builder, defs.items[0]);
  if (!is_fat(type) || !type_equal(ir_register_type(builder, source), resource_type))
    return false;
  ir_emit(builder, "COPY", 0, defs,
          IR_USES(IR_REGISTER(joined(builder, type, source, zero_offset(builder)))));
  return true;
}

// Metadata may change the cache policy, and a store of another size is several.
static bool is_plain(IrBuilder *builder, LLVMValueRef access, LLVMTypeRef type, bool stores) {
  if (ir_is_aggregate(type) || LLVMGetVolatile(access) || LLVMIsAtomic(access) ||
      builder->pending.count)
    return false;
  Type data = ir_type(builder, type);
  uint32_t size = type_size(data);
  return data.bits % 8 == 0 &&
         (!stores || size == 8 || size == 16 || (size % 32 == 0 && size <= 128));
}

bool ir_buffer_operation(IrBuilder *builder, LLVMValueRef value, Registers defs) {
  bool stores = LLVMIsAStoreInst(value);
  if (LLVMIsAAddrSpaceCastInst(value))
    return map_cast(builder, value, defs);
  if (!stores && !LLVMIsALoadInst(value))
    return false;
  LLVMValueRef pointer = LLVMGetOperand(value, stores),
               data = stores ? LLVMGetOperand(value, 0) : value;
  if (!is_fat(ir_type(builder, LLVMTypeOf(pointer))) ||
      !is_plain(builder, value, LLVMTypeOf(data), stores))
    return false;
  uint32_t start = ir_register(builder, pointer);
  uint32_t last =
      ir_advance(builder, start, LLVMStoreSizeOfType(builder->layout, LLVMTypeOf(data)) - 1);
  ir_emit(builder, "NOUNDEF", 0, (Registers){0}, IR_USES(IR_REGISTER(last))); // it does not wrap
  Registers parts = parts_of(builder, start);
  Operand uses[] = {IR_REGISTER(ir_register(builder, data)), IR_REGISTER(parts.items[0]),
                    IR_REGISTER(parts.items[1]), IR_REGISTER(zero_offset(builder)),
                    IR_IMMEDIATE(0)};
  ir_fact(builder, (Fact){.kind = "buffer-access"});
  ir_fact(builder, (Fact){.kind = "buffer-alignment", .number = LLVMGetAlignment(value)});
  ir_emit(builder, stores ? "llvm.amdgcn.raw.ptr.buffer.store" : "llvm.amdgcn.raw.ptr.buffer.load",
          0, defs, (Operands){.items = uses + !stores, .count = COUNT_OF(uses) - !stores});
  return true;
}
