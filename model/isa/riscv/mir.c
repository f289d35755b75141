// How RISC-V is written in MIR.
#include "model/isa/mir.h"
#include "model/isa/riscv/riscv.h"

static const Pseudo pseudos[] = {{"PseudoRET", "MIR.RETURN"},
                                 {"PseudoCALL{,Indirect,IndirectNonX7,IndirectX7}", "MIR.CALL 0"},
                                 {"PseudoTAIL{,Indirect,IndirectNonX7,IndirectX7}", "MIR.TAIL 0"},
                                 {"PseudoBR", "MIR.JUMP 0"},
                                 {"Pseudo{LLA,LGA,LA,MovImm}", "MIR.MOVE 0 1"},
                                 {"PseudoMovAddr", "LUI 0 1; ADDI 0 0 2"},
                                 {"PseudoAddTPRel", "ADD 0 1 2"},
                                 {NULL}};

static const RegisterClass classes[] = {{"gprf16*", 16},    {"gprf32*", 32}, {"gprpair*", 0, 2},
                                        {"{gpr,sr07}*", 0}, {"fpr16*", 16},  {"fpr32*", 32},
                                        {"fpr64*", 64},     {NULL}};

static const Subregister subregisters[] = {
    {"sub_16", 0, 16}, {"sub_32", 0, 32}, {"sub_gpr_even", 0}, {"sub_gpr_odd", 1}, {NULL}};

static const FlagName flags[] = {{"riscv-call", ""},
                                 {"riscv-plt", "plt"},
                                 {"riscv-hi", "hi"},
                                 {"riscv-lo", "lo"},
                                 {"riscv-tprel-hi", "tprel_hi"},
                                 {"riscv-tprel-lo", "tprel_lo"},
                                 {NULL}};

const Dialect rv_dialect = {"$x2", pseudos, classes, subregisters, flags, "riscv32"};
