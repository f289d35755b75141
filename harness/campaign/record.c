// The statements behind record.h. A file is written before the row that names it.
#include "harness/campaign/record.h"

#include "harness/campaign/database.h"

#include <string.h>

enum { ID_DIGITS = 16 };

static double now(void) { return (double)g_get_real_time() / G_USEC_PER_SEC; }

static const char *content_id(Arena *arena, const void *data, size_t size) {
  g_autofree char *digest = g_compute_checksum_for_data(G_CHECKSUM_SHA256, data, size);
  return arena_strndup(arena, digest, ID_DIGITS);
}

Folder *record_open(Arena *arena, const char *path, const char **error) {
  return database_open(arena, path, true, error);
}

static const char *extension_of(const char *test) { return test_is_ir(test) ? "ll" : "mir"; }

void record_begin(Folder *folder) { database_run(folder, "BEGIN IMMEDIATE", ""); }

bool record_commit(Folder *folder) {
  database_run(folder, "COMMIT", "");
  if (folder->error)
    sqlite3_exec(folder->db, "ROLLBACK", NULL, NULL, NULL);
  return !folder->error;
}

uint64_t record_run(Folder *folder, const Run *run, const char *identity) {
  g_free(folder->run);
  g_free(folder->compiler);
  folder->run = g_uuid_string_random();
  folder->compiler = g_strdup(identity);
  database_run(folder, "INSERT OR IGNORE INTO compilers VALUES(?, ?, ?)", "ttt", identity,
               run->compiler, run->compiler_path);
  database_run(folder, "INSERT INTO runs VALUES(?, ?, ?, ?, ?, ?)", "ttttir", folder->run, identity,
               run->targets, run->shard, (int64_t)run->seed, run->started ?: now());
  return database_run(folder, "SELECT count(*) - 1 FROM runs", "");
}

void record_progress(Folder *folder, Progress added) {
  database_run(folder, "INSERT OR IGNORE INTO progress VALUES(?, ?, ?, ?, ?, ?)", "trriii",
               folder->run, added.time ?: now(), added.seconds, (int64_t)added.cases,
               (int64_t)added.findings, (int64_t)added.features);
}

void record_count(Folder *folder, Count count, bool searched) {
  database_run(folder,
               "INSERT INTO counts VALUES(?, ?, ?, ?, ?, ?, ?)"
               " ON CONFLICT DO UPDATE SET cases = cases + excluded.cases",
               "ttttiti", folder->run, count.target, count.opcode, count.type, (int64_t)searched,
               verdict_name(count.verdict), (int64_t)count.cases);
}

void record_check(Folder *folder, const char *id, bool fails) {
  database_run(folder, "REPLACE INTO checks VALUES(?, ?, ?, ?)", "ttri", id, folder->compiler,
               now(), (int64_t)fails);
}

#define IS_CHECKED                                                                                 \
  "(SELECT compiler = ?1 OR f.lowering != '' FROM checks WHERE finding = f.id ORDER BY time DESC " \
  "LIMIT 1)"

bool folder_has_checked(Folder *folder, const char *id) {
  return database_run(folder, "SELECT " IS_CHECKED " FROM findings f WHERE id = ?2", "tt",
                      folder->compiler, id);
}

Standing folder_standing(Folder *folder) {
  static const char sql[] =
      "SELECT count(*) FROM findings f WHERE NOT " IS_FIXED " AND " IS_CHECKED " = ?2";
  return (Standing){database_run(folder, sql, "ti", folder->compiler, (int64_t) true),
                    database_run(folder, sql, "ti", folder->compiler, (int64_t) false)};
}

static bool is_news(Folder *folder, const Finding *finding) {
  if (database_run(folder, "SELECT count(*) FROM findings WHERE id = ?", "t", finding->id))
    return database_run(folder, "SELECT " IS_FIXED " FROM findings f WHERE id = ?", "t",
                        finding->id);
  return database_run(folder,
                      "SELECT count(*) FROM findings f WHERE target = ? AND pass = ? AND opcode = ?"
                      " AND type = ? AND opcodes = ? AND verdict = ? AND kind = ? AND lowering = ?"
                      " AND NOT " IS_FIXED,
                      "tttttttt", finding->target, finding->pass, finding->opcode, finding->type,
                      finding->opcodes, verdict_name(finding->verdict), finding->kind,
                      finding->lowering ?: "") < FINDINGS_ALIKE;
}

bool record_finding(Arena *arena, Folder *folder, Finding *finding, const void *input,
                    size_t size) {
  if (!finding->lowering) {
    input = finding->text;
    size = strlen(finding->text);
  }
  finding->id = content_id(arena, input, size);
  finding->file =
      finding->lowering
          ? arena_printf(arena, "crashes/%s/crash-%s", finding->lowering, finding->id)
          : arena_printf(arena, "findings/%s.%s", finding->id, extension_of(finding->text));
  if (!is_news(folder, finding))
    return false;
  database_write_file(folder, finding->file, input, size);
  database_run(folder,
               "INSERT OR IGNORE INTO findings"
               " VALUES(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
               "trtttttttttitttt", finding->id, finding->found ?: now(), finding->origin,
               finding->file, finding->lowering ?: "", finding->target, finding->pass,
               finding->opcode, finding->type, finding->opcodes, finding->text,
               (int64_t)finding->strict_poison, verdict_name(finding->verdict), finding->kind,
               finding->reason, finding->lowering ? "" : folder->compiler);
  record_check(folder, finding->id, true);
  return !folder->error;
}

void record_depth(Folder *folder, const char *plan, const char *opcode, uint64_t depth) {
  database_run(folder, "REPLACE INTO sweep VALUES(?, ?, ?)", "tti", plan, opcode, (int64_t)depth);
}

uint64_t folder_depth(Folder *folder, const char *plan, const char *opcode) {
  return database_run(folder, "SELECT depth FROM sweep WHERE plan = ? AND opcode = ?", "tt", plan,
                      opcode);
}

void record_hazard(Folder *folder, const char *plan, const char *opcode, Hazard added) {
  database_run(folder,
               "INSERT INTO hazards VALUES(?, ?, ?, ?, ?)"
               " ON CONFLICT DO UPDATE SET cost = cost + excluded.cost",
               "tttti", plan, opcode, added.type, added.pass, (int64_t)added.cost);
}

Hazards folder_hazards(Arena *arena, Folder *folder, const char *plan, const char *opcode) {
  sqlite3_stmt *rows =
      database_query(folder, "SELECT type, pass, cost FROM hazards WHERE plan = ? AND opcode = ?",
                     "tt", plan, opcode);
  Hazards hazards = {0};
  while (database_next(folder, rows))
    PUSH(arena, hazards,
         {database_text(arena, rows, 0), database_text(arena, rows, 1),
          sqlite3_column_int64(rows, 2)});
  return hazards;
}

bool record_feature(Folder *folder, uint64_t feature) {
  return database_run(folder, "INSERT OR IGNORE INTO coverage VALUES(?)", "i", (int64_t)feature);
}

bool folder_has_feature(Folder *folder, uint64_t feature) {
  return database_run(folder, "SELECT count(*) FROM coverage WHERE feature = ?", "i",
                      (int64_t)feature);
}

void record_program(Arena *arena, Folder *folder, const char *target, const char *text) {
  const char *file = arena_printf(arena, "corpus/%s.%s", content_id(arena, text, strlen(text)),
                                  extension_of(text));
  database_write_file(folder, file, text, strlen(text));
  database_run(folder, "INSERT OR IGNORE INTO corpus VALUES(?, ?)", "tt", target, file);
}

Strings folder_sample(Arena *arena, Folder *folder, const char *target, uint32_t count) {
  sqlite3_stmt *rows =
      database_query(folder, "SELECT file FROM corpus WHERE target = ? ORDER BY random() LIMIT ?",
                     "ti", target, (int64_t)count);
  Strings texts = {0};
  while (database_next(folder, rows)) {
    g_autofree char *path =
        g_build_filename(folder->path, database_file(arena, folder, rows, 0), NULL);
    g_autofree char *text = NULL;
    if (!folder->error &&
        g_file_get_contents(path, &text, NULL, NULL)) // users may prune the corpus
      PUSH(arena, texts, arena_strdup(arena, text));
  }
  return texts;
}
