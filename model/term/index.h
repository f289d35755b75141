// The private state of a graph, shared by the files of this folder.
#pragma once

#include "model/term/known.h"

typedef struct {
  uint32_t op, width, aux;
  Term arg[3];
} Question;

typedef struct {
  Question question; // width 0 in a free slot
  Term answer;
} Memo;

struct GraphIndex {
  Term *slots; // open addressing; leaves are hashed by name, and constants by value
  uint32_t size;
  Memo *answers; // what rewriting has worked out, so that shared operands are visited once
  uint32_t answer_count, answer_slots;
  uint32_t depth;            // of rewrites in progress
  Terms stack;               // work space: each user pops what it pushed
  LIST(const Known *) known; // by term; NULL until asked for
};

static inline uint64_t hash_mix(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
  return hash ^ hash >> 29;
}
