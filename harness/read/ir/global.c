// The globals that a function can reach, with their first contents. Each is read once for the whole
// module.
#include "harness/read/ir/builder.h"

#include <inttypes.h>

enum { MOST_CONTENTS = 1 << 24 }; // in bytes; a larger global counts as not defined here

typedef struct {
  Global global;
  IrValues named; // the globals that its contents name
  IrFacts facts;
} IrGlobal;

typedef struct {
  IrBuilder *builder;
  IrGlobal *read;
  uint8_t *bytes, *unknown;
  bool understood;
} Contents;

static void number_each(IrBuilder *builder, LLVMValueRef global,
                        LLVMValueRef (*next)(LLVMValueRef)) {
  for (size_t length; global; global = next(global)) {
    LLVMGetValueName2(global, &length);
    if (!length)
      g_hash_table_insert(builder->numbers, global,
                          GUINT_TO_POINTER(g_hash_table_size(builder->numbers)));
  }
}

// In the order in which LLVM numbers them.
void ir_number_globals(IrBuilder *builder, LLVMModuleRef module) {
  number_each(builder, LLVMGetFirstGlobal(module), LLVMGetNextGlobal);
  number_each(builder, LLVMGetFirstGlobalAlias(module), LLVMGetNextGlobalAlias);
  number_each(builder, LLVMGetFirstGlobalIFunc(module), LLVMGetNextGlobalIFunc);
  number_each(builder, LLVMGetFirstFunction(module), LLVMGetNextFunction);
}

const char *ir_global_name(IrBuilder *builder, LLVMValueRef global) {
  size_t length;
  const char *name = LLVMGetValueName2(global, &length);
  return length ? arena_strndup(builder->arena, name, length)
                : arena_printf(builder->arena, "%u",
                               GPOINTER_TO_UINT(g_hash_table_lookup(builder->numbers, global)));
}

static bool add_address(Contents *c, LLVMValueRef value, bool negated, Fixup *sum);

static bool is_small_integer(LLVMValueRef value) {
  return LLVMIsAConstantInt(value) && LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMIntegerTypeKind &&
         LLVMGetIntTypeWidth(LLVMTypeOf(value)) <= 64;
}

static void add_number(Fixup *sum, bool negated, uint64_t number) {
  sum->addend = (int64_t)((uint64_t)sum->addend + (negated ? -number : number));
}

static bool add_indices(Contents *c, LLVMValueRef value, bool negated, Fixup *sum) {
  LLVMTypeRef type = LLVMGetGEPSourceElementType(value);
  for (int i = 1; i < LLVMGetNumOperands(value); i++) {
    LLVMValueRef index = LLVMGetOperand(value, i);
    if (!is_small_integer(index) || !ir_has_fixed_size(c->builder, type) ||
        (i > 1 && !ir_is_aggregate(type)))
      return false;
    uint64_t count = LLVMConstIntGetSExtValue(index);
    add_number(sum, negated,
               i > 1 ? ir_field_offset(c->builder, type, count)
                     : count * LLVMABISizeOfType(c->builder->layout, type));
    type = i > 1 ? ir_field_type(type, count) : type;
  }
  return add_address(c, LLVMGetOperand(value, 0), negated, sum);
}

static uint64_t bit_size(const Contents *c, LLVMValueRef value) {
  return LLVMSizeOfTypeInBits(c->builder->layout, LLVMTypeOf(value));
}

// Adds a constant to a sum of the form `symbol - minus + addend`, or returns false.
static bool add_address(Contents *c, LLVMValueRef value, bool negated, Fixup *sum) {
  if (LLVMIsAGlobalValue(value)) {
    const char **place = negated ? &sum->minus : &sum->symbol;
    bool vacant = !*place;
    *place = ir_global_name(c->builder, value);
    PUSH(c->builder->arena, c->read->named, value);
    return vacant;
  }
  if (is_small_integer(value))
    add_number(sum, negated, LLVMConstIntGetSExtValue(value));
  if (!LLVMIsAConstantExpr(value))
    return is_small_integer(value) || LLVMIsNull(value);
  LLVMValueRef first = LLVMGetOperand(value, 0);
  switch (LLVMGetConstOpcode(value)) {
  case LLVMGetElementPtr: return add_indices(c, value, negated, sum);
  case LLVMTrunc:
  case LLVMPtrToInt:
  case LLVMIntToPtr:
    if (is_small_integer(first))
      add_number(sum, negated, LLVMConstIntGetZExtValue(first));
    return is_small_integer(first) ||
           (bit_size(c, value) <= bit_size(c, first) && add_address(c, first, negated, sum));
  case LLVMAdd:
  case LLVMSub:
    return add_address(c, first, negated, sum) &&
           add_address(c, LLVMGetOperand(value, 1),
                       negated != (LLVMGetConstOpcode(value) == LLVMSub), sum);
  default: return false;
  }
}

static bool is_big_endian(const Contents *c) {
  return LLVMByteOrder(c->builder->layout) == LLVMBigEndian;
}

// Sets bits from `low` up in the integer of `size` bytes that lies at `offset`.
static void put_bits(Contents *c, uint64_t offset, uint64_t size, uint64_t low, Bits bits) {
  for (uint32_t done = 0, step; done < bits.width; done += step) {
    uint64_t bit = low + done, at = offset + (is_big_endian(c) ? size - 1 - bit / 8 : bit / 8);
    step = bit % 8 || bits.width - done < 8 || done % 8 ? 1 : 8;
    unsigned mask = (1U << step) - 1;
    c->bytes[at] |= (bits.limbs[done / 64] >> done % 64 & mask) << bit % 8;
    c->unknown[at] &= ~(mask << bit % 8);
  }
}

static void put_scalar(Contents *c, LLVMValueRef value, uint64_t offset, uint64_t size,
                       uint64_t low) {
  Arena *arena = c->builder->arena;
  uint64_t width = bit_size(c, value);
  Fixup sum = {.offset = offset + (is_big_endian(c) ? size - (low + width + 7) / 8 : low / 8),
               .size = width / 8};
  if (LLVMIsUndef(value))
    return;
  if (LLVMIsAConstantInt(value) || LLVMIsAConstantFP(value)) {
    c->understood &= LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMPPC_FP128TypeKind;
    if (c->understood)
      put_bits(c, offset, size, low, ir_constant_bits(c->builder, value));
  } else if (LLVMIsNull(value)) {
    put_bits(c, offset, size, low, bits_from_u64(arena, width, 0));
  } else if (width % 8 || width > 64 || !add_address(c, value, false, &sum) ||
             (sum.minus && !sum.symbol)) {
    c->understood = false;
  } else {
    put_bits(c, offset, size, low, bits_from_u64(arena, width, sum.symbol ? 0 : sum.addend));
    if (sum.symbol)
      PUSH(arena, c->read->global.fixups, sum);
  }
}

static void put_constant(Contents *c, LLVMValueRef value, uint64_t offset) {
  LLVMTypeRef type = LLVMTypeOf(value);
  uint64_t size = LLVMStoreSizeOfType(c->builder->layout, type);
  if (LLVMIsUndef(value) || !size)
    return;
  if (LLVMIsAConstantAggregateZero(value)) {
    memset(c->unknown + offset, 0, size);
  } else if (LLVMIsAConstantDataArray(value) && !is_big_endian(c) &&
             bit_size(c, LLVMGetAggregateElement(value, 0)) * ir_field_count(type) == size * 8) {
    size_t length;
    memcpy(c->bytes + offset, LLVMGetRawDataValues(value, &length), size);
    memset(c->unknown + offset, 0, size);
  } else if (ir_is_aggregate(type)) {
    for (uint64_t i = 0; i < ir_field_count(type) && c->understood; i++)
      put_constant(c, LLVMGetAggregateElement(value, i),
                   offset + ir_field_offset(c->builder, type, i));
  } else if (LLVMGetTypeKind(type) == LLVMVectorTypeKind) {
    unsigned lanes = LLVMGetVectorSize(type);
    c->understood &= !LLVMIsAConstantExpr(value);
    for (unsigned i = 0; i < lanes && c->understood; i++) {
      LLVMValueRef lane = LLVMGetAggregateElement(value, i);
      put_scalar(c, lane, offset, size, bit_size(c, lane) * (is_big_endian(c) ? lanes - 1 - i : i));
    }
  } else {
    put_scalar(c, value, offset, size, 0);
  }
}

static bool any_set(const uint8_t *bytes, uint64_t size) {
  return size && (*bytes || memcmp(bytes, bytes + 1, size - 1) != 0);
}

// Returns whether the contents could be read.
static bool read_contents(IrBuilder *builder, IrGlobal *read, LLVMValueRef initializer) {
  Global *global = &read->global;
  if (LLVMIsNull(initializer) || !global->size)
    return true;
  if (global->size > MOST_CONTENTS)
    return false;
  ir_spend(builder, global->size / 256);
  Contents c = {builder, read, NEW(builder->arena, uint8_t, global->size),
                NEW(builder->arena, uint8_t, global->size), true};
  memset(c.unknown, 0xFF, global->size);
  put_constant(&c, initializer, 0);
  global->bytes = c.understood && any_set(c.bytes, global->size) ? c.bytes : NULL;
  global->unknown = c.understood && any_set(c.unknown, global->size) ? c.unknown : NULL;
  global->fixups.count *= c.understood;
  return c.understood;
}

static bool may_be_replaced(LLVMLinkage linkage) {
  return linkage == LLVMLinkOnceAnyLinkage || linkage == LLVMWeakAnyLinkage ||
         linkage == LLVMCommonLinkage || linkage == LLVMAppendingLinkage;
}

static void read_variable(IrBuilder *builder, IrGlobal *read, LLVMValueRef value) {
  Global *global = &read->global;
  LLVMTypeRef type = LLVMGlobalGetValueType(value);
  global->constant = LLVMIsGlobalConstant(value);
  global->thread_local = LLVMIsThreadLocal(value);
  if (!ir_has_fixed_size(builder, type))
    return;
  global->size = LLVMABISizeOfType(builder->layout, type);
  bool exact = LLVMGetInitializer(value) && !may_be_replaced(LLVMGetLinkage(value));
  if (!LLVMGetAlignment(value))
    global->align = LLVMGetInitializer(value) &&
                            (global->is_internal || LLVMGetLinkage(value) == LLVMExternalLinkage)
                        ? LLVMPreferredAlignmentOfGlobal(builder->layout, value)
                        : LLVMABIAlignmentOfType(builder->layout, type);
  bool is_read =
      LLVMGetInitializer(value) && read_contents(builder, read, LLVMGetInitializer(value));
  global->defined = is_read && exact && !LLVMIsExternallyInitialized(value);
  // Contents that may be replaced must still be emitted, and these bytes show that it has some.
  if (is_read && !global->defined && !global->bytes && global->size <= MOST_CONTENTS)
    global->bytes = NEW(builder->arena, uint8_t, global->size);
}

static void read_alias(IrBuilder *builder, IrGlobal *read, LLVMValueRef value) {
  Fixup sum = {0};
  Contents c = {.builder = builder, .read = read};
  read->global.thread_local = LLVMGetThreadLocalMode(value) != LLVMNotThreadLocal;
  if (add_address(&c, LLVMAliasGetAliasee(value), false, &sum) && !sum.minus) {
    read->global.alias = sum.symbol;
    read->global.alias_offset = sum.addend;
  }
}

// What could not be read as bytes counts by its text.
static const char *contents_digest(IrBuilder *builder, const Global *global, LLVMValueRef value) {
  g_autoptr(GString) all = g_string_new(NULL);
  if (!global->defined) {
    char *text = LLVMIsAGlobalValue(value) ? LLVMCreateMessage(ir_global_name(builder, value))
                                           : LLVMPrintValueToString(value);
    g_string_printf(all, "%s %s", ir_spell_type(builder, LLVMTypeOf(value)), text);
    LLVMDisposeMessage(text);
  }
  if (global->bytes)
    g_string_append_len(all, (const char *)global->bytes, (gssize)global->size);
  g_string_append_c(all, global->bytes ? '1' : '0');
  if (global->unknown)
    g_string_append_len(all, (const char *)global->unknown, (gssize)global->size);
  EACH (fixup, global->fixups)
    g_string_append_printf(all, "|%" PRIu64 " %u %s - %s + %" PRId64, fixup->offset, fixup->size,
                           fixup->symbol, fixup->minus ? fixup->minus : "", fixup->addend);
  return ir_digest(builder, all->str, all->len);
}

// Whether the module does nothing with a variable but to load from it, or else to store to it.
static bool is_only_accessed(LLVMValueRef variable, bool stores) {
  for (LLVMUseRef use = LLVMGetFirstUse(variable); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (!(stores ? LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != variable
                 : LLVMIsALoadInst(user) != NULL) ||
        LLVMGetVolatile(user))
      return false;
  }
  return true;
}

static void note_variable(IrBuilder *builder, const Global *global, LLVMValueRef value) {
  ir_fact(builder, (Fact){.kind = "size", .number = global->size});
  // A definition gives its alignment, and a declaration only counts on it.
  ir_fact(builder, (Fact){.kind = LLVMIsDeclaration(value) ? "declared-alignment" : "alignment",
                          .number = global->align});
  if (global->constant)
    ir_fact(builder, (Fact){.kind = "constant"});
  if (global->is_internal && !global->constant && is_only_accessed(value, false))
    ir_fact(builder, (Fact){.kind = "never-written"});
  if (global->is_internal && is_only_accessed(value, true))
    ir_fact(builder, (Fact){.kind = "never-read"});
  if (LLVMIsExternallyInitialized(value))
    ir_fact(builder, (Fact){.kind = "externally_initialized"});
  if (LLVMGetInitializer(value))
    ir_fact(builder, (Fact){.kind = "contents",
                            .text = contents_digest(builder, global, LLVMGetInitializer(value))});
  ir_metadata(builder, value, NULL);
}

static IrFacts facts_of(IrBuilder *builder, const Global *global, LLVMValueRef value) {
  IrFacts of_instruction = builder->pending;
  builder->pending = (IrFacts){0};
  ir_symbol_facts(builder, value);
  if (LLVMIsAGlobalVariable(value))
    note_variable(builder, global, value);
  else if (!LLVMIsAFunction(value))
    ir_fact(builder, (Fact){.kind = "contents",
                            .text = contents_digest(builder, global, LLVMGetOperand(value, 0))});
  IrFacts facts = builder->pending;
  builder->pending = of_instruction;
  EACH (fact, facts) {
    fact->owner = OF_GLOBAL;
    fact->symbol = global->name;
  }
  return facts;
}

static const IrGlobal *read_global(IrBuilder *builder, LLVMValueRef value) {
  IrGlobal *read = g_hash_table_lookup(builder->globals, value);
  if (read)
    return read;
  read = NEW(builder->arena, IrGlobal, 1);
  g_hash_table_insert(builder->globals, value, read);
  LLVMLinkage linkage = LLVMGetLinkage(value);
  bool is_object = LLVMIsAGlobalVariable(value) || LLVMIsAFunction(value);
  read->global = (Global){
      .name = ir_global_name(builder, value),
      .align = is_object ? MAX(LLVMGetAlignment(value), 1) : 1,
      .address_space = LLVMGetPointerAddressSpace(LLVMTypeOf(value)),
      .is_function = LLVMGetTypeKind(LLVMGlobalGetValueType(value)) == LLVMFunctionTypeKind,
      .is_private = linkage == LLVMPrivateLinkage,
      .is_internal = linkage == LLVMPrivateLinkage || linkage == LLVMInternalLinkage,
      .unnamed_address = LLVMGetUnnamedAddress(value) == LLVMGlobalUnnamedAddr,
      .may_be_null = linkage == LLVMExternalWeakLinkage};
  read->global.constant = read->global.is_function;
  if (LLVMIsAGlobalVariable(value))
    read_variable(builder, read, value);
  else if (LLVMIsAGlobalAlias(value))
    read_alias(builder, read, value);
  read->facts = facts_of(builder, &read->global, value);
  return read;
}

const char *ir_reach(IrBuilder *builder, LLVMValueRef global) {
  g_autoptr(GPtrArray) waiting = g_ptr_array_new();
  if (g_hash_table_add(builder->reached, global))
    g_ptr_array_add(waiting, global);
  for (guint i = 0; i < waiting->len && !builder->refusal; i++) {
    const IrGlobal *read = read_global(builder, waiting->pdata[i]);
    ir_spend(builder, 1 + read->facts.count / 4);
    EACH (fact, read->facts)
      function_add_fact(builder->arena, builder->function, NULL, *fact);
    PUSH(builder->arena, builder->function->globals, read->global);
    EACH (named, read->named)
      if (g_hash_table_add(builder->reached, *named))
        g_ptr_array_add(waiting, *named);
  }
  return read_global(builder, global)->global.name;
}
