#include "harness/read/data_layout.h"

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>
#include <pthread.h>

static void register_targets(void) {
  LLVMInitializeAllTargetInfos();
  LLVMInitializeAllTargets();
  LLVMInitializeAllTargetMCs();
}

// The names of -march that are no architecture of a triple.
static const char *as_triple(const char *name) {
  static const char *const rows[][2] = {{"x86-64", "x86_64"}, {"x86", "i386"}};
  for (size_t i = 0; i < COUNT_OF(rows); i++)
    if (!strcmp(name, rows[i][0]))
      return rows[i][1];
  return name;
}

static const char *layout_of(Arena *arena, LLVMTargetRef target, const char *triple) {
  LLVMTargetMachineRef machine = LLVMCreateTargetMachine(
      target, triple, "", "", LLVMCodeGenLevelNone, LLVMRelocDefault, LLVMCodeModelDefault);
  LLVMTargetDataRef data = LLVMCreateTargetDataLayout(machine);
  char *text = LLVMCopyStringRepOfTargetData(data);
  const char *layout = arena_strdup(arena, text);
  LLVMDisposeMessage(text);
  LLVMDisposeTargetData(data);
  LLVMDisposeTargetMachine(machine);
  return layout;
}

const char *target_data_layout(Arena *arena, const char *triple) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if (!*triple)
    return NULL;
  pthread_once(&once, register_targets);
  char *normal = LLVMNormalizeTargetTriple(as_triple(triple)), *message = NULL;
  LLVMTargetRef target;
  const char *layout =
      LLVMGetTargetFromTriple(normal, &target, &message) ? NULL : layout_of(arena, target, normal);
  LLVMDisposeMessage(message);
  LLVMDisposeMessage(normal);
  return layout;
}
