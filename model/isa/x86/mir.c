// How x86-64 is written in MIR.
#include "model/isa/mir.h"
#include "model/isa/x86/x86.h"

static const Pseudo pseudos[] = {
    {"RET", "MIR.RETURN 0"},
    {"CALL64{pcrel32,r}", "MIR.CALL 0"},
    {"TCRETURN{di,ri}64*", "MIR.REFUSE 1; MIR.TAIL 0"},
    {"MOV32r0", "XOR32rr 0 0 0"},
    {"MOV32ri64", "MIR.MOVE 0 1"},
    {"SETB_C{32,64}r", "SBB\\0rr 0 0 0"},
    {"ADD{8,16,32,64}{rr,ri8,ri32,ri}_DB", "ADD\\0\\1 0 1 2"},
    {"{V_SET0,AVX_SET0,FsFLD0}*", "MIR.MOVE 0 #0"},
    {"{V,AVX2}_SETALLONES", "MIR.MOVE 0 #-1"},
    {"MOV{SS,SD}rm_alt", "MOV\\0rm ..."},
    {"VMOV{SS,SD}rm_alt", "VMOV\\0rm ..."},
    {"{,V}CVTT{SS,SD}2SI{,64}{rr,rm}", "\\0CVTT\\12SI\\2\\3_Int ..."},
    {"CVT{SS2SD,SD2SS,SI2SS,SI2SD,SI642SS,SI642SD}{rr,rm}", "CVT\\0\\1_Int 0 0 ..."},
    {"VCVT{SS2SD,SD2SS,SI2SS,SI2SD,SI642SS,SI642SD}{rr,rm}", "VCVT\\0\\1_Int ..."},
    {"{,V}MOVDI2SSrr", "\\0MOVDI2PDIrr ..."},
    {"{,V}MOVSS2DIrr", "\\0MOVPDI2DIrr ..."},
    {"{,V}MOV64toSDrr", "\\0MOV64toPQIrr ..."},
    {"{,V}MOVSDto64rr", "\\0MOVPQIto64rr ..."},
    {"{,V}{ADD,SUB,MUL,DIV,MIN,MAX}{C,}{SS,SD}{rr,rm}", "\\0\\1\\3\\4_Int ..."},
    {"*_NOREX", "\\0 ..."},
    {NULL}};

// A scalar float lies in a whole vector register.
static const RegisterClass classes[] = {{"gr8*", 8},     {"gr16*", 16}, {"gr32*", 32},
                                        {"gr64*", 64},   {"fr*", 128},  {"vr128*", 128},
                                        {"vr256*", 256}, {NULL}};

static const Subregister subregisters[] = {{"sub_8bit", 0, 8},
                                           {"sub_8bit_hi", 8, 8},
                                           {"sub_16bit", 0, 16},
                                           {"sub_32bit", 0, 32, .clears = true},
                                           {"sub_xmm", 0, 128, .clears = true},
                                           {NULL}};

static const FlagName flags[] = {{"x86-plt", "plt"},
                                 {"x86-gotpcrel", "gotpcrel"},
                                 {"x86-gottpoff", "gottpoff"},
                                 {"x86-tpoff", "tpoff"},
                                 {NULL}};

const Dialect x86_dialect = {"$rsp", pseudos, classes, subregisters, flags};
