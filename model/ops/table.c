// Finds rows of the opcode table, and targets.
#include "model/ops/ops.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <threads.h>

typedef struct {
  const Operation *operation;
  const Family *family;
} Row;

// Sorted by opcode, once.
enum { MAX_ROWS = 2048 };
static Row rows[MAX_ROWS];
static size_t row_count;
static once_flag rows_sorted = ONCE_FLAG_INIT;

static int compare_rows(const void *a, const void *b) {
  return strcmp(((const Row *)a)->operation->opcode, ((const Row *)b)->operation->opcode);
}

static void sort_rows(void) {
  for (const Family *const *family = all_families; *family; family++)
    for (size_t i = 0; i < (*family)->count; i++) {
      assert(row_count < MAX_ROWS);
      rows[row_count++] = (Row){&(*family)->operations[i], *family};
    }
  qsort(rows, row_count, sizeof *rows, compare_rows);
}

static bool has_opcode(const Row *row, const char *opcode) {
  return !strcmp(row->operation->opcode, opcode);
}

static const Operation *find_exactly(const char *opcode, const Target *target) {
  Row key = {&(Operation){.opcode = opcode}, NULL};
  const Row *row = bsearch(&key, rows, row_count, sizeof *rows, compare_rows);
  while (row && row > rows && has_opcode(row - 1, opcode))
    row--;
  for (; row && row < rows + row_count && has_opcode(row, opcode); row++) {
    const char *owner = row->family->target;
    // An intrinsic's name says which target it is for.
    if (!owner || (target ? !strcmp(owner, target->name) : !strncmp(opcode, "llvm.", 5)))
      return row->operation;
  }
  return NULL;
}

const Operation *operation_find(const char *opcode, const Target *target) {
  call_once(&rows_sorted, sort_rows);
  const Operation *found = find_exactly(opcode, target);
  for (int length = found ? 0 : (int)strlen(opcode); !found && length; length--) {
    char pattern[96];
    if (opcode[length - 1] == '.' &&
        snprintf(pattern, sizeof pattern, "%.*s*", length, opcode) < (int)sizeof pattern)
      found = find_exactly(pattern, target);
  }
  return found;
}

const Target *target_find(const char *triple) {
  size_t length = triple ? strcspn(triple, "-") : 0;
  for (const Target *const *target = all_targets; length && *target; target++)
    for (const char *const *name = (*target)->architectures; *name; name++)
      if (strlen(*name) == length && !strncmp(*name, triple, length))
        return *target;
  return NULL;
}
