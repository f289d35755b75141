// How AMDGPU is written in generic MIR.
#include "model/isa/mir.h"
#include "model/isa/amdgpu/amdgpu.h"

// A tuple is spelled vgpr0_vgpr1.
bool register_in_mir(const char *name, Bitfield *field) {
  uint32_t first = 0, count = 0, number;
  const char *prefix = *name == 'v' ? "vgpr" : "sgpr", *rest = name;
  while (rest && *rest) {
    rest = numbered_register(rest + (count && *rest == '_'), prefix, *name == 'v' ? 256 : VCC,
                             &number);
    first = count || !rest ? first : number;
    rest = rest && number == first + count++ ? rest : NULL;
  }
  *field = registers_at((*name == 'v' ? V0 : 0) + first, count);
  return rest;
}

static const Pseudo pseudos[] = {{"SI_RETURN", "MIR.RETURN"},
                                 {"S_SETPC_B64_return", "MIR.RETURN"},
                                 {"{S_ENDPGM,SI_RETURN_TO_EPILOG}", "MIR.END"},
                                 {NULL}};

static const RegisterClass classes[] = {
    {"{sgpr,sreg,vgpr}_32*", 32}, {"{sgpr,sreg,ccr_sgpr}_64*", 64}, {NULL}};
static const Subregister subregisters[] = {{NULL}};
static const FlagName flags[] = {{NULL}};

const Dialect amdgpu_dialect = {NULL, pseudos, classes, subregisters, flags};
