// The table of kinds. An attribute is spelled as in IR, a string attribute with its quotes, and
// metadata with its `!`. A kind that ends in `*` stands for all that start with the rest.
#include "model/program/facts.h"

#include <assert.h>
#include <stdlib.h>
#include <threads.h>

static const struct {
  FactKind kind;
  const char *names;
} rows[] = {
    // What to optimise for, and how.
    {{FACT_HINT, 0},
     "alwaysinline cold hot inlinehint minsize nodivergencesource noduplicate "
     "noinline nomerge nonlazybind noprofile skipprofile optdebug "
     "optforfuzzing optnone optsize jumptable immarg noext elementtype uwtable "
     "sanitize_* nosanitize_* disable_sanitizer_instrumentation coro_* comdat \"tune-cpu\" "
     "\"frame-pointer\" \"no-frame-pointer-elim* \"disable-tail-calls\" \"no-jump-tables\" "
     "\"prefer-vector-width\" \"no-trapping-math\" "
     "\"stack-protector-buffer-size\" \"stack-probe-size\" \"no-stack-arg-probe\" "
     "\"no-realign-stack\" \"correctly-rounded-divide-sqrt-fp-math\" \"no-inline-line-tables\" "
     "\"profile-sample-accurate\" \"use-sample-profile\" \"sample-profile-suffix-elision-policy\" "
     "\"warn-stack-size\" \"dontcall-* \"alloc-family\" \"alloc-variant-zeroed\" "
     "\"modular-format\" \"vector-function-abi-variant\" \"thunk\" \"nooutline\" "
     "\"ptrauth-auth-traps\" "
     "\"fp-contract-model\" \"relocation-model\" \"ssp-buffers-size\" \"fmv-features\" "
     "\"amdgpu-memory-bound\" \"amdgpu-wave-limiter\" \"amdgpu-sched-strategy\" "
     "\"amdgpu-max-memory-cluster-dwords\" \"amdgpu-waves-per-eu\" \"amdgpu-num-sgpr\" "
     "\"amdgpu-num-vgpr\" \"amdgpu-agpr-alloc\" \"amdgpu-unroll-threshold\" \"amdgpu-calls\" "
     "\"amdgpu-stack-objects\" \"amdgpu-promote-alloca-to-vector-*"},
    {{FACT_HINT, 0},
     "!dbg !prof !nontemporal !unpredictable !annotation !srcloc !DIAssignID !irr_loop "
     "!make.implicit !nosanitize !func_sanitize !memprof !callsite !heapallocsite !pcsections "
     "!section_prefix !alloc_token !misexpect !exclude !associated !implicit.ref !type "
     "!vcall_visibility !callee_type !PGOFuncName !kernel_arg_* !vec_type_hint "
     "!work_group_size_hint !amdgpu.last.use !structurizecfg.uniform !llvm.loop.* !llvm.licm* "
     "!llvm.preserve.access.index !coro.outside.frame"},
    // Flags of the module, and entries of its data layout that LLVM has applied to each type.
    {{FACT_HINT, 0},
     "flag.debug_Info_Version flag.Debug_Info_Version flag.Dwarf_Version flag.CodeView "
     "flag.PIC_Level flag.PIE_Level flag.Code_Model flag.Large_Data_Threshold flag.ProfileSummary "
     "flag.CG_Profile flag.RtLibUseGOT flag.wchar_size flag.min_enum_size flag.uwtable "
     "flag.frame-pointer flag.riscv-isa flag.SmallDataLimit flag.EnableSplitLTOUnit flag.ThinLTO "
     "flag.UnifiedLTO flag.debug-info-assignment-tracking flag.direct-access-external-data "
     "flag.SDK_Version flag.SemanticInterposition flag.Virtual_Function_Elim flag.probe-stack "
     "flag.stack-probe-size flag.enumsize_buildattr flag.armlib_unavailable flag.static_rwdata "
     "flag.amdgpu_printf_kind flag.openmp* flag.StrictVTablePointers* flag.DWARF64 "
     "flag.CodeViewGHash flag.Objective-C_* flag.Swift_* flag.MaxTLSAlign layout.i layout.f "
     "layout.v layout.a "
     "layout.n layout.m layout.S layout.F layout.A layout.G layout.P layout.p layout.s layout.e "
     "layout.E"},

    {{FACT_HELD, 0},
     "noundef nonnull align range nofpclass !noundef !nonnull !align !range !nofpclass "
     "\"denormal-fp-math\" "
     "\"denormal-fp-math-f32\" \"amdgpu-ieee\" \"amdgpu-dx10-clamp\""},

    // What only MIR has. `access.` is a part of a memory operand; model/facts/bases.c takes `base`.
    {{FACT_HINT, 0},
     "access.amdgpu-last-use access.aarch64-* access.riscv-nontemporal-* "
     "access.amdgpu-thread-private"},
    {{FACT_PROMISE, 0},
     "base base-alignment access.dereferenceable access.address-space access.amdgpu-noclobber "
     "invariant-resource "
     "mir.immutable mir.spill-slot mir.noconvergent mir.tail-call mir.unconstrained"},
    {{FACT_INTERFACE, TRAIT_CARRIED},
     "mir.convention mir.ieee mir.dx10-clamp mir.reqd_work_group_size "
     "mir.amdgpu-flat-work-group-size mir.code-object-version mmra mir.aliased mir.local-offset "
     "mir.callee-saved mir.returns-twice mir.constrained mir.may-trap mir.prologue "
     "mir.stack-protector embedded.*"},
    {{FACT_INTERFACE, TRAIT_CARRIED | TRAIT_AT_LEAST}, "mir.call-frame"},

    // Promises that only ever let a compiler leave something out.
    {{FACT_PROMISE, TRAIT_QUIET},
     "nounwind willreturn mustprogress nofree nosync norecurse nocallback"},
    {{FACT_PROMISE, 0},
     "inline scope-declaration !llvm.loop.mustprogress !nofree !llvm.access.group constant "
     "unnamed_addr "
     "local_unnamed_addr "
     "builtin dso_local noreturn returned tail nocreateundeforpoison \"amdgpu-no-* "
     "!amdgpu.no.fine.grained.memory !amdgpu.no.remote.memory !amdgpu.uniform"},
    {{FACT_PROMISE, TRAIT_SWITCH | TRAIT_OF_BODY}, "\"uniform-work-group-size\""},
    // model/facts/reliance.c and aliasing.c look closer at these.
    {{FACT_PROMISE, TRAIT_MISLEADS},
     "noalias readonly writeonly readnone !tbaa !alias.scope !noalias !invariant.load "
     "!tbaa.constant invariant invariant.start assumption weak !noalias.addrspace "
     "!amdgpu.noclobber "
     "!absolute_symbol"},
    {{FACT_PROMISE, TRAIT_MISLEADS | TRAIT_MORE_BITS}, "memory"},
    {{FACT_PROMISE, TRAIT_MISLEADS}, "captures !captures"},
    {{FACT_PROMISE, TRAIT_AT_MOST},
     "declared-alignment buffer-alignment dereferenceable dereferenceable_or_null !dereferenceable "
     "!dereferenceable_or_null"},
    {{FACT_PROMISE, TRAIT_MISLEADS_IR},
     "speculatable initializes writable dead_on_unwind dead_on_return allocsize allockind allocptr "
     "allocalign body mismatch buffer-access padding inrange !tbaa.struct !invariant.group "
     "!callees !callback "
     "!llvm.loop.parallel_accesses !llvm.mem.parallel_loop_access"},
    // The reader finds these two in a whole module, so either side may have one alone.
    {{FACT_PROMISE, TRAIT_OPTIONAL}, "never-read never-written"},
    {{FACT_PROMISE, TRAIT_INEXACT | TRAIT_AT_MOST}, "!fpmath"},
    {{FACT_PROMISE, TRAIT_INEXACT}, "!amdgpu.ignore.denormal.mode"},
    {{FACT_PROMISE, TRAIT_INEXACT | TRAIT_SWITCH | TRAIT_OF_BODY},
     "\"unsafe-fp-math\" \"no-nans-fp-math\" \"no-infs-fp-math\" \"no-signed-zeros-fp-math\" "
     "\"approx-func-fp-math\" \"less-precise-fpmad\" \"amdgpu-unsafe-fp-atomics\""},
    {{FACT_PROMISE, TRAIT_INEXACT | TRAIT_OF_BODY}, "\"reciprocal-estimates\""},
    {{FACT_PROMISE, TRAIT_OF_BODY},
     "vscale_range \"amdgpu-flat-work-group-size\" \"amdgpu-max-num-workgroups\" "
     "!reqd_work_group_size"},

    {{FACT_INTERFACE, TRAIT_PASSING},
     "convention signext zeroext inreg sret byval byref nest swiftself swiftasync swifterror "
     "alignstack"},
    {{FACT_INTERFACE, TRAIT_CARRIED},
     "type size dllexport linkage contents section visibility thread_local externally_initialized "
     "byte-order "
     "non-integral sideeffect arithmetic.fence musttail convergent constrained invoke cleanup "
     "syncscope personality "
     "gc "
     "module-asm !mmra "
     "flag.target-abi flag.float-abi flag.amdhsa_code_object_version "
     "flag.amdgpu_code_object_version flag.stack-protector-guard* flag.cf-protection-* "
     "flag.branch-* flag.sign-return-address* flag.guarded-control-stack"},
    {{FACT_INTERFACE, TRAIT_CARRIED | TRAIT_AT_LEAST}, "alignment"},
    {{FACT_INTERFACE, TRAIT_CARRIED | TRAIT_OPTIONAL | TRAIT_OF_BODY},
     "architecture \"amdgpu-lds-size\" \"target-cpu\" \"target-features\" \"target-abi\""},
    // What a compiler may not do.
    {{FACT_INTERFACE, TRAIT_CARRIED}, "nobuiltin notail"},
    {{FACT_INTERFACE, TRAIT_CARRIED | TRAIT_OF_BODY},
     "\"min-legal-vector-width\" noimplicitfloat noredzone \"no-builtin* \"stackrealign\""},
    // The function must work with these as it does without.
    {{FACT_INTERFACE, TRAIT_CARRIED | TRAIT_OF_BODY},
     "strictfp null_pointer_is_valid ssp sspreq sspstrong nocf_check speculative_load_hardening "
     "prefix \"probe-stack\" \"sign-return-address* \"branch-target-enforcement\" "
     "\"branch-protection-pauth-lr\" \"guarded-control-stack\" \"zero-call-used-regs\" "
     "\"patchable-function* \"implicit-section-name\" \"bss-section\" \"data-section\" "
     "\"rodata-section\" \"relro-section\" \"amdgpu-32bit-address-high-bits\" "
     "\"amdgpu-implicitarg-num-bytes\" !kcfi_type"},
    {{FACT_INTERFACE, TRAIT_CARRIED | TRAIT_OF_BODY | TRAIT_SWITCH}, "\"use-soft-float\""},
    // With machine code these are unsupported, unless an instruction set takes them.
    {{FACT_INTERFACE, 0},
     "inalloca preallocated returns_twice dllimport ifunc \"trap-func-name\" "
     "\"no_caller_saved_registers\" \"no_callee_saved_registers\" \"cmse_nonsecure_* \"aarch64_* "
     "flag.override-stack-alignment flag.SkipRaxSetup flag.cfguard flag.NumRegisterParameters"},
    {{FACT_INTERFACE, TRAIT_OF_BODY},
     "naked prologue safestack shadowcallstack fn_ret_thunk_extern hybrid_patchable "
     "presplitcoroutine \"interrupt\" \"split-stack\" \"ptrauth-* \"instrument-function-* "
     "\"fentry-call\" \"function-instrument\" \"xray-* \"InitialPSInputAddr\" "
     "\"amdgpu-git-ptr-high\" \"amdgpu-gds-size\" \"amdgpu-color-export\" \"amdgpu-depth-export\""},
};

typedef struct {
  const char *name;
  size_t length;
  FactKind kind;
} Entry;

// Made once: the whole names, sorted, and the prefixes.
enum { MAX_NAMES = 512, MAX_PREFIXES = 64 };
static Entry names[MAX_NAMES], prefixes[MAX_PREFIXES];
static size_t name_count, prefix_count;
static once_flag listed = ONCE_FLAG_INIT;

static int compare_entries(const void *left, const void *right) {
  const Entry *a = left, *b = right;
  if (a->length != b->length)
    return a->length < b->length ? -1 : 1;
  return memcmp(a->name, b->name, a->length);
}

static void list_entries(void) {
  for (size_t i = 0; i < COUNT_OF(rows); i++)
    for (const char *name = rows[i].names; *name; name += strspn(name, " ")) {
      size_t length = strcspn(name, " ");
      assert(name_count < MAX_NAMES && prefix_count < MAX_PREFIXES);
      if (name[length - 1] == '*')
        prefixes[prefix_count++] = (Entry){name, length - 1, rows[i].kind};
      else
        names[name_count++] = (Entry){name, length, rows[i].kind};
      name += length;
    }
  qsort(names, name_count, sizeof *names, compare_entries);
}

FactKind fact_kind(const char *kind) {
  call_once(&listed, list_entries);
  const Entry *entry = bsearch(&(Entry){.name = kind, .length = strlen(kind)}, names, name_count,
                               sizeof *names, compare_entries);
  for (size_t i = 0; !entry && i < prefix_count; i++)
    if (!strncmp(kind, prefixes[i].name, prefixes[i].length))
      entry = &prefixes[i];
  return entry ? entry->kind : (FactKind){FACT_UNKNOWN, 0};
}

bool fact_is_idle(const Fact *fact) {
  FactKind kind = fact_kind(fact->kind);
  return kind.class == FACT_HINT || kind.class == FACT_HELD ||
         (kind.traits & TRAIT_SWITCH && fact->text && !strcmp(fact->text, "false")) ||
         (kind.traits & TRAIT_OF_BODY && fact->owner == OF_INSTRUCTION);
}

bool fact_allows(const Fact *before, const Fact *after) {
  uint32_t traits = fact_kind(after->kind).traits;
  if (traits & TRAIT_AT_MOST)
    return after->number <= before->number;
  if (traits & TRAIT_AT_LEAST)
    return after->number >= before->number;
  if (traits & TRAIT_MORE_BITS)
    return !(before->number & ~after->number);
  size_t length = strlen(before->text);
  if (traits & TRAIT_OPTIONAL && starts_with(after->text, before->text) &&
      after->text[length] == ',')
    return true;
  return before->number == after->number && !strcmp(before->text, after->text);
}

// An extension binds whoever sends the value, so the receiver comes to no harm by forgetting it.
bool fact_breaks_passing(const Fact *fact, bool is_gained) {
  bool extends = !strcmp(fact->kind, "signext") || !strcmp(fact->kind, "zeroext");
  bool receives = (fact->slot == SLOT_RESULT) == (fact->owner == OF_INSTRUCTION);
  return fact_kind(fact->kind).traits & TRAIT_PASSING && (!extends || is_gained == receives);
}

const char *fact_name(Arena *arena, const Fact *fact) {
  const char *name =
      *fact->text ? arena_printf(arena, "%s(%.60s)", fact->kind, fact->text) : fact->kind;
  switch (fact->owner) {
  case OF_MODULE: return arena_printf(arena, "%s of the module", name);
  case OF_GLOBAL: return arena_printf(arena, "%s of @%s", name, fact->symbol);
  case OF_INSTRUCTION: return name;
  case OF_FUNCTION: break;
  }
  if (fact->slot >= SLOT_PARAMETER)
    return arena_printf(arena, "%s on argument %u", name, fact->slot - SLOT_PARAMETER);
  return arena_printf(arena, "%s on the %s", name, fact->slot ? "result" : "function");
}

static int compare_places(const void *left, const void *right) {
  const Fact *a = *(const Fact *const *)left, *b = *(const Fact *const *)right;
  if (a->owner != b->owner)
    return a->owner < b->owner ? -1 : 1;
  if (a->slot != b->slot)
    return a->slot < b->slot ? -1 : 1;
  int order = a->owner == OF_GLOBAL ? strcmp(a->symbol, b->symbol) : 0;
  return order ? order : strcmp(a->kind, b->kind);
}

OuterFacts outer_facts(Arena *arena, const Function *function) {
  OuterFacts facts = {0};
  EACH (fact, function->facts)
    if (fact->owner != OF_INSTRUCTION && !fact_is_idle(fact))
      PUSH(arena, facts, fact);
  if (facts.count)
    qsort(facts.items, facts.count, sizeof(const Fact *), compare_places);
  return facts;
}

const Fact *outer_twin(OuterFacts facts, const Fact *like) {
  const Fact **twin =
      facts.count ? bsearch(&like, facts.items, facts.count, sizeof(const Fact *), compare_places)
                  : NULL;
  return twin ? *twin : NULL;
}

const Fact *instruction_fact(const Function *function, const Instruction *instruction,
                             uint32_t slot, const char *kind) {
  for (uint32_t i = 0; i < instruction->facts.count; i++) {
    const Fact *fact = &function->facts.items[instruction->facts.first + i];
    if (fact->slot == slot && !strcmp(fact->kind, kind))
      return fact;
  }
  return NULL;
}
