// How AArch64 is written in MIR.
#include "model/isa/mir.h"
#include "model/isa/aarch64/aarch64.h"

static const Pseudo pseudos[] = {
    {"RET_ReallyLR", "MIR.RETURN"},
    {"BL{R,RNoIP,}", "MIR.CALL 0"},
    {"TCRETURN*", "MIR.REFUSE 1; MIR.TAIL 0"},
    {"MOVi{32,64}imm", "MIR.MOVE 0 1"},
    {"FMOV{H,S,D}0", "MIR.MOVE 0 #0"},
    {"{ADDS,ADD,SUBS,SUB,ANDS,AND,BICS,BIC,EON,EOR,ORN,ORR}{W,X}rr", "\\0\\1rs 0 1 2 #0"},
    {"MOVaddr{CP,EXT,}", "ADRP 0 1; ADDXri 0 0 2 #0"},
    {"MOVaddrJT", "MIR.UNDEF 0"},
    {"JumpTableDest32", "MIR.SWITCH 3 5 ..."},
    {"LOADgot", "MIR.MOVE 0 1"},
    {"G_ADD_LOW", "ADDXri 0 1 2 #0"},
    {"BSPv{8,16}i8", "BSLv\\0i8 0 1 2 3"},
    {"AESMCrrTied", "AESMCrr 0 1"},
    {"AESIMCrrTied", "AESIMCrr 0 1"},
    {NULL}};

static const RegisterClass classes[] = {{"gpr32*", 32},
                                        {"{gpr64,tcgpr}*", 64},
                                        {"fpr8", 8},
                                        {"fpr16*", 16},
                                        {"fpr32*", 32},
                                        {"fpr64*", 64},
                                        {"fpr128*", 128},
                                        {"dd", 64, 2},
                                        {"ddd", 64, 3},
                                        {"dddd", 64, 4},
                                        {"qq", 128, 2},
                                        {"qqq", 128, 3},
                                        {"qqqq", 128, 4},
                                        {"xseqpairsclass", 64, 2},
                                        {"wseqpairsclass", 32, 2},
                                        {NULL}};

static const Subregister subregisters[] = {{"sub_32", 0, 32, true},
                                           {"bsub", 0, 8, true},
                                           {"hsub", 0, 16, true},
                                           {"ssub", 0, 32, true},
                                           {"dsub", 0, 64, true},
                                           {"dsub0", 0},
                                           {"dsub1", 1},
                                           {"dsub2", 2},
                                           {"dsub3", 3},
                                           {"qsub0", 0},
                                           {"qsub1", 1},
                                           {"qsub2", 2},
                                           {"qsub3", 3},
                                           {"sube64", 0},
                                           {"subo64", 1},
                                           {"sube32", 0},
                                           {"subo32", 1},
                                           {NULL}};

static const FlagName flags[] = {{"aarch64-page", "page"},
                                 {"aarch64-pageoff, aarch64-nc", "lo12"},
                                 {"aarch64-pageoff", "lo12"},
                                 {"aarch64-got", "got"},
                                 {"aarch64-page, aarch64-got", "gotpage"},
                                 {"aarch64-pageoff, aarch64-got, aarch64-nc", "got_lo12"},
                                 {"aarch64-g0, aarch64-nc", "abs_g0_nc"},
                                 {"aarch64-g1, aarch64-nc", "abs_g1_nc"},
                                 {"aarch64-g2, aarch64-nc", "abs_g2_nc"},
                                 {"aarch64-g3", "abs_g3"},
                                 {NULL}};

const Dialect a64_dialect = {"$sp", pseudos, classes, subregisters, flags};
