// What the files of AMDGPU share. A vector register holds the value of the one lane that is
// observed, as model/state/lanes.h describes, while scalar registers and masks are whole.
//
// Rows match mnemonics. The operands are the words of the text, and the result is word 0.
#pragma once

#include "model/isa/act.h"
#include "model/isa/amdgpu/syntax.h"
#include "model/state/lanes.h"

typedef enum { CALLABLE, GRAPHICS_CALLABLE, SHADER, PIXEL_SHADER, KERNEL } Kind;

// The carry out of `a` plus or minus `b`, by which the next words of both are found.
typedef struct {
  Term bit, a, b;
  CoreOp op;
} Carry;

// A value of a vector register that is `fresh` where the guard holds, and `old` elsewhere.
typedef struct {
  Term guard, fresh, old;
} Overlay;

// For a result and a first source: which registers from that one on may need a wait first.
enum { LONGEST_VECTOR = 32 };
typedef struct {
  uint32_t after[2];
} Awaited;

typedef struct {
  uint32_t generation, model; // 9 and 0x90a for gfx90a
  uint32_t wave;
  Kind kind;
  bool is_hsa;
  bool flat_scratch;     // the stack pointer counts the bytes of one lane, not of the wave
  bool is_architected;   // and the hardware sets flat_scratch
  bool unaligned_access; // the hardware is set to allow it
  FloatMode mode;        // on entry
  Term implicit_buffers; // what Mesa gives a shader, or 0
  uint64_t kernarg_size; // of the explicit arguments and what precedes them
  uint64_t implicit_offset;
  bool ends_early;                     // a load may be on its way when the code runs off its end
  Term scratch;                        // the descriptor of private memory, if there is one
  Term last_pc;                        // that s_getpc_b64 gave
  Term flat_base;                      // what flat_scratch must hold, or 0 if the hardware sets it
  uint32_t index_mode;                 // which operands s_set_gpr_idx_on has made relative
  uint32_t preloaded, first_preloaded; // the kernel's arguments that arrive in registers, in words
  LIST(Carry) carries;
  LIST(Overlay) overlays;      // by term
  LIST(const Syntax *) syntax; // by offset, in words
  const char **early;          // likewise: why the instruction comes before a wait that it needs
  uint8_t *in_flight;          // likewise: the traffic that may not have finished when it starts
  Awaited *awaited;            // likewise, for an instruction that may take an index
  LIST(struct LaneLoop *) loops;
  struct Waterfall *waterfall; // the one that is running
} Chip;

static inline Chip *chip_of(const Processor *p) { return p->facts; }
// The chips for computing: gfx90a and later ones of GFX9.
static inline bool is_cdna2(const Chip *chip) {
  return chip->model == 0x90a || (chip->generation == 9 && chip->model >= 0x940);
}
static inline bool is_callable(const Processor *p) { return chip_of(p)->kind <= GRAPHICS_CALLABLE; }
static inline Bitfield exec_field(const Processor *p) {
  return registers_at(EXEC, chip_of(p)->wave / 32);
}

typedef struct {
  Bitfield field;
  Term value;
  Term idle; // what a lane gets that is off on entry, if it is active now; 0 for anything
} Write;

// An atomic, from the end of its mnemonic. The kind is as the buffer intrinsics name it.
typedef struct {
  const char *kind;
  Type type;
} Update;

// An instruction as it runs. Every Act that a meaning gets is the start of one.
typedef struct {
  Act act;
  const Syntax *syntax;
  const char *mnemonic;  // that the row matched
  uint32_t taken;        // a bit for each modifier
  uint32_t first_source; // among the words
  int half;              // of a packed instruction; else -1
  Term halves[2];        // its results
  Term active[VIEW_COUNT];
  Term stale;      // whether a helper lane lacks one of the sources
  Term is_written; // in a lane that reads another; else 0
  Update update;
  LIST(Write) writes; // made once all sources are read
} Issue;

static inline Issue *issue_of(Act *a) { return (Issue *)a; }
static inline Chip *chip(const Act *a) { return chip_of(a->p); }
static inline uint32_t word_count(Act *a) { return issue_of(a)->syntax->words.count; }
static inline bool is_named(Act *a, const char *part) {
  return strstr(issue_of(a)->mnemonic, part);
}
static inline Term is_active(Act *a) { return issue_of(a)->active[LIVE]; }

// chip.c
void amdgpu_describe(Processor *p);
// A number in the kernel's descriptor, by its names for HSA and for Mesa, or else in `count` bits
// from `low` of a register that the assembly configures. -1 if it is not stated.
typedef struct {
  const char *hsa, *mesa;
  uint32_t reg, low, count;
} Stated;
enum { COMPUTE_RSRC1 = 0xb848, COMPUTE_RSRC2 = 0xb84c, PIXEL_INPUTS = 0x286d0 };
int64_t stated(const Processor *p, Stated field);
const Syntax *syntax_at(Processor *p, const Instruction *instruction);
// Whether the IR loads or stores through a pointer into this address space.
bool source_accesses(const Processor *p, uint32_t space);
// The same, with a volatile or atomic access.
bool source_has_effect(const Processor *p, uint32_t space);
// Whether it calls this one of the amdgcn intrinsics.
bool source_calls(const Processor *p, const char *intrinsic);

// abi.c, kernel.c
Kind kind_of(Processor *p, const char *convention);
void amdgpu_place(Processor *p, const Signature *signature, bool is_call, Placement *placement);
void amdgpu_enter(Processor *p, const Placement *own);
void amdgpu_hand_over(Processor *p, const Placement *call);
void amdgpu_resume(Processor *p, const Placement *call);
void place_kernel(Processor *p, Placement *placement);
void enter_kernel(Processor *p);
// The ids and pointers that a callable function or a shader finds in registers.
void enter_implicit(Processor *p);
// A load that may be from the segment of a kernel's arguments.
Term loaded_from(Act *a, Term address, uint32_t bytes, Manner manner);
// Demands that a callee finds them.
void expect_implicit(Processor *p, const Signature *call);
// A kernel's first instructions load arguments that the firmware may instead put in those
// registers.
void preload_arguments(Act *a);
// Gives each variable in LDS the address that it is guessed to have.
void lay_out_local_memory(Processor *p);

// stack.c
void enter_stack(Processor *p);
// For a kernel or a shader. `flat_init` may be 0.
void enter_wave_offset(Processor *p, uint32_t unit, Term flat_init);
void hand_over_stack(Processor *p);
// The descriptor of private memory as the runtime gives it, and whether one is fit for use.
Term scratch_input(Processor *p);
bool is_scratch(Processor *p, Term descriptor);
void demand_flat_base(Processor *p);
Term private_address(Act *a, Term address);
// s32 and the like as an address in one lane's private memory, and back.
Term stack_unscaled(Processor *p, Term scaled);
Term stack_scaled(Processor *p, Term address);

// operands.c
const Word *word_at(Act *a, uint32_t index);
Bitfield register_at(Act *a, uint32_t index);
// These take the modifier. The first gives its text, or NULL; the last one element of its list.
const char *modifier(Act *a, const char *name);
int64_t modifier_number(Act *a, const char *name);
bool modifier_bit(Act *a, const char *name, uint32_t index, bool otherwise);
// Of the last type in the mnemonic: 16 for v_cvt_f32_f16.
uint32_t type_width(Act *a);
bool type_is_signed(Act *a);

// A register in the active lanes. A scalar is not yet taken to be a number.
Term read_register(Act *a, Bitfield field);
// A source with its selection and its modifiers. They differ in how a constant is widened.
Term bits_in(Act *a, uint32_t index, uint32_t width);
Term integer_in(Act *a, uint32_t index, uint32_t width);
Term float_in(Act *a, uint32_t index, uint32_t width);
// The observed lane's bit of a mask, given that the lane is active.
Term flag_of(Act *a, Term mask);
static inline Term flag_in(Act *a, uint32_t index) {
  return flag_of(a, bits_in(a, index, chip(a)->wave));
}

// results.c
void write_register(Act *a, Bitfield field, Term value);
static inline void set_scc(Act *a, Term bit) { write_register(a, unit_field(a->p, SCC), bit); }
void result(Act *a, Term value);
// With the output modifier and the clamp.
void float_result(Act *a, Term value);
// For hardware that may give `other` in place of `usual` where the condition holds. A proof must
// hold for both, and no refutation rests on `other`.
Term unsettled(Act *a, Term condition, Term usual, Term other, const char *what);
// The active lanes that have the condition.
Term ballot(Act *a, Term condition);
void commit(Act *a);
// `fresh` where the guard holds, in a form that overlay_of() takes apart again.
Term overlaid(Processor *p, Term guard, Term fresh, Term old);
Overlay overlay_of(const Processor *p, Term value);

// A generic or target opcode on one to three terms, which must give no poison.
Term computed(Act *a, const char *opcode, uint32_t width, Term x, Term y, Term z);
// `count` terms, any of them an immediate if `immediates` has its bit. `out` has the types.
void compute_all(Act *a, const char *opcode, Value *out, uint32_t results, const Term *in,
                 uint32_t count, uint32_t immediates);
// x + y or x - y with a carry, which may be 0. Sets the carry out.
Term with_carry(Act *a, CoreOp op, Term x, Term y, Term *carry);

// integer.c. A shift that knows the scaled stack pointer.
Term shifted(Act *a, CoreOp op, Term x, Term amount);
// across.c. The mask with the other lanes of its quads.
Term with_helpers(Act *a, Term mask);
// The source of an instruction that DPP takes from another lane.
Term selected_by_dpp(Act *a, Term value);
// A move whose result or source lies `index` registers further on.
void move_indexed(Act *a, bool writes, Term index);
enum { INDEXES_SOURCE = 1, INDEXES_RESULT };

// memory.c. How a load or store moves its data, from the end of its mnemonic.
typedef struct {
  uint32_t bytes; // 0 if it is no such name
  bool is_signed, is_half, is_high;
} Portion;
Portion portion_named(Act *a, const char *name);
Term portion_stored(Act *a, uint32_t index, Portion portion);
void portion_loaded(Act *a, uint32_t index, Portion portion, Term bytes);
// Moves word `index` to or from global or private memory.
enum { FLAT_SPACE, GLOBAL_SPACE, LOCAL_SPACE = 3, CONSTANT_SPACE, PRIVATE_MEMORY };
void move_data(Act *a, uint32_t index, Portion portion, uint32_t space, Term address);
// The cache policy as the intrinsics of the IR encode it.
uint32_t cache_policy(Act *a);
void move_idle(Act *a, uint32_t index, Portion portion, Term address, bool stores);
void demand_no_idle_lane(Act *a);
// The address in this word. A global instruction may have a scalar base in another.
Term flat_address(Act *a, uint32_t index, uint32_t base);
Term local_address(Act *a, uint32_t index, int64_t offset);
// The sum of two 32-bit parts of an address, which the hardware takes for unsigned.
Term sum_of_parts(Act *a, Term x, Term y);
// The offset of a scalar load, in 64 bits.
Term scalar_offset(Act *a);

// buffer.c, and for images too. The first narrows the path to the active lanes and returns the old
// one.
Term begin_resource(Act *a, bool changes);
// How far apart channels of this width lie in registers, and those registers.
uint32_t channel_stride(Act *a, uint32_t width);
Term in_registers(Act *a, const Term *channels, uint32_t count);
// The status may be 0. If it is not zero, it alone is written; otherwise the data alone.
void give_with_status(Act *a, Term data, Term status);
Update update_named(Act *a, const char *name);

// waterfall.c. These run before each instruction, and after each within a loop.
void waterfall_begin(Processor *p, const Instruction *instruction);
void waterfall_continue(Act *a);
// What v_readfirstlane gives within a loop.
Term waterfall_read(Act *a, Term value);
uint32_t amdgpu_transfer(const Function *code, const Instruction *instruction, const Row *row);

// loop.c. The second runs before each instruction. The third gives the condition of the branch that
// closes such a loop, or 0 for another instruction.
void find_loops(Processor *p);
void loop_before(Processor *p, const Instruction *instruction);
Term loop_goes_on(Act *a);

// atomic.c
void describe_atomics(Processor *p);
// Demands what the access needs if it stands for an atomic of the IR.
void demand_order(Act *a, Term address, bool loads, bool stores);
// Returns the old value. A compare-and-swap has the value to compare with above the new one.
Term update_memory(Act *a, Update how, Term address, Term data);

// waits.c. Fills in Chip.early, Chip.in_flight and Chip.awaited.
enum { RESULT_TRAFFIC = 1, STORE_TRAFFIC = 2, VECTOR_TRAFFIC = 3, LOCAL_TRAFFIC = 4 };
enum { REGISTER_TRAFFIC = 8 }; // any load on its way to a register, noted only at s_setpc_b64
void find_early_uses(Processor *p);
// The label whose address the block of this s_setpc_b64 computes, or NULL.
const Operand *far_label(const Processor *p, const Instruction *jump);

extern const RowFamily amdgpu_scalar, amdgpu_control, amdgpu_integer, amdgpu_float, amdgpu_convert,
    amdgpu_compare, amdgpu_across, amdgpu_memory, amdgpu_buffer, amdgpu_image, amdgpu_graphics,
    amdgpu_atomic;

// mir.c
bool register_in_mir(const char *name, Bitfield *field);
extern const Dialect amdgpu_dialect;
