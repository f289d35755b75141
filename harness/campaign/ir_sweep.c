#include "harness/campaign/ir_sweep.h"

#include "harness/campaign/ir/compose.h"

#include <glib.h>

enum { ROWS_PER_SERIES = 12, PROGRAMS_PER_ROUND = 240 };

uint32_t ir_series_count(const Testbed *testbed) {
  return (testbed->repertoire.rows.count + ROWS_PER_SERIES - 1) / ROWS_PER_SERIES;
}

uint64_t ir_round_length(const Testbed *testbed) {
  return PROGRAMS_PER_ROUND / MIN(testbed->repertoire.rows.count, ROWS_PER_SERIES);
}

// A round takes few programs of each row, so that a crash or hang is learnt before it repeats, and
// a row meets many pipelines.
void ir_round_fill(IrBatch *batch, uint32_t series, uint64_t depth, uint64_t end) {
  static const uint32_t further_rows[] = {0, 1, 2, 0, 1, 3, 2, 5};
  const Testbed *testbed = batch->testbed;
  const Repertoire *repertoire = &testbed->repertoire;
  uint64_t seed = hash_text(testbed->options->seed, testbed->name);
  Generator g = {batch->arena, NULL, seed + (depth / ir_round_length(testbed) << 8) + series};
  random_next(&g.random);
  batch->pipeline = pipeline_random(&g, repertoire, NULL);
  Composer composer = composer_new(&g, repertoire, &batch->pipeline);
  uint32_t stride = ir_series_count(testbed);
  for (uint64_t index = depth; index < end; index++) {
    for (uint32_t i = (series + index) % stride; i < repertoire->rows.count; i += stride) {
      const Row *row = repertoire->rows.items[i];
      if (!composer_has(&composer, row))
        continue;
      Type type = {0};
      g.random = hash_text(seed + index, row->name);
      Sketch sketch =
          compose_program(&composer, row, further_rows[index % COUNT_OF(further_rows)], &type);
      ir_batch_add(batch, &g, (Specimen){sketch, row->name, ir_type_name(batch->arena, type)});
    }
  }
}
