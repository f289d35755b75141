#include "harness/triage/opcodes.h"

#include "harness/read/text.h"

#include <glib.h>

bool only_moves_bits(const char *opcode) {
  return has_word(" G_TRUNC G_ZEXT G_SEXT G_ANYEXT G_MERGE_VALUES G_UNMERGE_VALUES G_BUILD_VECTOR "
                  "G_BUILD_VECTOR_TRUNC G_CONCAT_VECTORS G_BITCAST G_INTTOPTR G_PTRTOINT ",
                  opcode);
}

// Each goes by its first name.
static const char *const families[] = {
    " G_ROTL G_ROTR ",
    " G_FSHL G_FSHR ",
    " G_SHL G_LSHR G_ASHR ",
    " G_AND G_OR G_XOR ",
    " G_ADD G_SUB ",
    " G_ABDU G_ABDS ",
    " G_UMIN G_UMAX G_SMIN G_SMAX ",
    " G_UCMP G_SCMP ",
    " G_UADDO G_USUBO G_SADDO G_SSUBO ",
    " G_UADDE G_USUBE G_SADDE G_SSUBE ",
    " G_UADDSAT G_USUBSAT G_SADDSAT G_SSUBSAT ",
    " G_USHLSAT G_SSHLSAT ",
    " G_UMULO G_SMULO ",
    " G_UMULH G_SMULH ",
    " G_UMULFIX G_SMULFIX ",
    " G_UMULFIXSAT G_SMULFIXSAT ",
    (" G_VECREDUCE_ADD G_VECREDUCE_MUL G_VECREDUCE_AND G_VECREDUCE_OR G_VECREDUCE_XOR "
     "G_VECREDUCE_UMIN G_VECREDUCE_UMAX G_VECREDUCE_SMIN G_VECREDUCE_SMAX "),
    (" llvm.amdgcn.raw.buffer.load llvm.amdgcn.raw.buffer.store llvm.amdgcn.struct.buffer.load "
     "llvm.amdgcn.struct.buffer.store "),
    " G_UDIV G_UREM G_UDIVREM ",
    " G_SDIV G_SREM G_SDIVREM ",
    " G_UBFX G_SBFX ",
    " G_CTLZ G_CTLZ_ZERO_UNDEF ",
    " G_CTTZ G_CTTZ_ZERO_UNDEF ",
    " G_ZEXT G_SEXT G_ANYEXT ",
    " G_ASSERT_SEXT G_ASSERT_ZEXT ",
    " G_FPOW G_FPOWI ",
    " G_ZEXTLOAD G_SEXTLOAD ",
    " G_EXTRACT_VECTOR_ELT G_INSERT_VECTOR_ELT ",
    " G_FPTOUI G_FPTOSI ",
    " G_FPTOUI_SAT G_FPTOSI_SAT ",
    " G_UITOFP G_SITOFP ",
    " G_FMINNUM G_FMAXNUM ",
    " G_FMINNUM_IEEE G_FMAXNUM_IEEE ",
    " G_FMINIMUM G_FMAXIMUM ",
    " G_FMINIMUMNUM G_FMAXIMUMNUM ",
    " G_FRINT G_FNEARBYINT G_INTRINSIC_ROUNDEVEN ",
    " G_INTRINSIC_LRINT G_INTRINSIC_LLRINT ",
    " G_LROUND G_LLROUND ",
};

const char *opcode_family(Arena *arena, const char *opcode) {
  for (size_t i = 0; i < COUNT_OF(families); i++)
    if (has_word(families[i], opcode))
      return arena_strndup(arena, families[i] + 1, strcspn(families[i] + 1, " "));
  if (starts_with(opcode, "llvm.amdgcn.image."))
    return arena_strndup(arena, opcode, strrchr(opcode, '.') - opcode); // less its dimensions
  if (starts_with(opcode, "G_") || starts_with(opcode, "llvm."))
    return opcode;
  // ADDWri, ADD64rr, V_ADD_U32_e64, t2ADDri and PseudoVADD_VV_M1 have their operation in capitals.
  opcode += starts_with(opcode, "Pseudo") ? strlen("Pseudo") : 0;
  const char *start = opcode + strcspn(opcode, G_CSET_A_2_Z);
  size_t length = strspn(start, G_CSET_A_2_Z "_");
  length -= length > 2 && strchr("WX", start[length - 1]);
  return length ? arena_strndup(arena, start, length) : opcode;
}

const char *opcode_in_line(Arena *arena, const char *line) {
  const char *equals = strstr(line, " = "), *at = equals ? equals + 3 : skip_blanks(line);
  if (!is_blank(*line) || *at == ';')
    return NULL;
  // MIR has flags in lower case ahead of its opcode, and IR has only lower case.
  for (const char *word = at; g_ascii_isalpha(*word); word = skip_blanks(word)) {
    const char *text = arena_strndup(arena, word, strcspn(word, " ,("));
    if (strpbrk(text, G_CSET_A_2_Z))
      return text;
    word += strlen(text);
  }
  const char *callee = strstr(at, "@llvm.");
  const char *first = callee ? callee + 1 : at;
  g_autofree char *word = g_strndup(first, strcspn(first, " ("));
  g_autoptr(GRegex) types = g_regex_new("(\\.(v\\d+)?(b?f|[ip])\\d\\w*)+$", G_REGEX_RAW, 0, NULL);
  g_autofree char *plain = g_regex_replace_literal(types, word, -1, 0, "", 0, NULL);
  return *plain && !strchr(plain, ':') ? arena_strdup(arena, plain) : NULL;
}
