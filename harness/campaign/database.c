// Opens a campaign's database and runs statements on it. It keeps SQLite's default rollback
// journal, which unlike the write-ahead log works on the network file systems of clusters.
#include "harness/campaign/database.h"

#include "harness/run/listing.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { APPLICATION_ID = 0x4c505246, BUSY_MILLISECONDS = 60000 }; // "LPRF"

// Every row either never changes or only grows, so merging is a union that takes the greater.
static const char schema[] =
    "CREATE TABLE compilers(id TEXT PRIMARY KEY, label TEXT, path TEXT) WITHOUT ROWID;"
    "CREATE TABLE runs(id TEXT PRIMARY KEY, compiler TEXT, targets TEXT, shard TEXT, seed INT,"
    "  started REAL) WITHOUT ROWID;"
    "CREATE TABLE progress(run TEXT, time REAL, seconds REAL, cases INT, findings INT,"
    "  features INT, PRIMARY KEY(run, time)) WITHOUT ROWID;"
    "CREATE TABLE counts(run TEXT, target TEXT, opcode TEXT, type TEXT, searched INT,"
    "  verdict TEXT, cases INT, PRIMARY KEY(run, target, opcode, type, searched, verdict))"
    "  WITHOUT ROWID;"
    "CREATE TABLE sweep(plan TEXT, opcode TEXT, depth INT, PRIMARY KEY(plan, opcode))"
    "  WITHOUT ROWID;"
    "CREATE TABLE hazards(plan TEXT, opcode TEXT, type TEXT, pass TEXT, cost INT,"
    "  PRIMARY KEY(plan, opcode, type, pass)) WITHOUT ROWID;"
    "CREATE TABLE coverage(feature INTEGER PRIMARY KEY);"
    "CREATE TABLE corpus(target TEXT, file TEXT, PRIMARY KEY(target, file)) WITHOUT ROWID;"
    "CREATE TABLE findings(id TEXT PRIMARY KEY, found REAL, origin TEXT, file TEXT, lowering TEXT,"
    "  target TEXT, pass TEXT, opcode TEXT, type TEXT, opcodes TEXT, text TEXT, strict_poison INT,"
    "  verdict TEXT, kind TEXT, reason TEXT, compiler TEXT);"
    "CREATE INDEX findings_alike ON findings(target, pass, opcode, type);"
    "CREATE TABLE checks(finding TEXT, compiler TEXT, time REAL, fails INT,"
    "  PRIMARY KEY(finding, compiler)) WITHOUT ROWID;";

void database_fail(Folder *folder, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (!folder->error)
    folder->error = g_strdup_vprintf(format, arguments);
  va_end(arguments);
}

static void fail_in_sqlite(Folder *folder) {
  database_fail(folder, "%s/" DATABASE_NAME ": %s", folder->path, sqlite3_errmsg(folder->db));
}

static sqlite3_stmt *start(Folder *folder, const char *sql, const char *types, va_list values) {
  if (folder->error)
    return NULL;
  sqlite3_stmt *statement = g_hash_table_lookup(folder->statements, sql);
  if (!statement && sqlite3_prepare_v2(folder->db, sql, -1, &statement, NULL) != SQLITE_OK) {
    fail_in_sqlite(folder);
    return NULL;
  }
  g_hash_table_insert(folder->statements, (char *)sql, statement);
  for (int i = 0; types[i]; i++)
    switch (types[i]) {
    case 't':
      sqlite3_bind_text(statement, i + 1, va_arg(values, const char *), -1, SQLITE_TRANSIENT);
      break;
    case 'i': sqlite3_bind_int64(statement, i + 1, va_arg(values, int64_t)); break;
    default: sqlite3_bind_double(statement, i + 1, va_arg(values, double)); break;
    }
  return statement;
}

sqlite3_stmt *database_query(Folder *folder, const char *sql, const char *types, ...) {
  va_list values;
  va_start(values, types);
  sqlite3_stmt *rows = start(folder, sql, types, values);
  va_end(values);
  return rows;
}

bool database_next(Folder *folder, sqlite3_stmt *rows) {
  int status = rows && !folder->error ? sqlite3_step(rows) : SQLITE_DONE;
  if (status == SQLITE_ROW)
    return true;
  if (status != SQLITE_DONE)
    fail_in_sqlite(folder);
  sqlite3_reset(rows);
  return false;
}

int64_t database_run(Folder *folder, const char *sql, const char *types, ...) {
  va_list values;
  va_start(values, types);
  sqlite3_stmt *rows = start(folder, sql, types, values);
  va_end(values);
  int64_t value = 0;
  while (database_next(folder, rows))
    value = sqlite3_column_int64(rows, 0);
  if (folder->error)
    return 0;
  return sqlite3_column_count(rows) ? value : sqlite3_changes(folder->db);
}

const char *database_text(Arena *arena, sqlite3_stmt *rows, int column) {
  return arena_strdup(arena, (const char *)sqlite3_column_text(rows, column) ?: "");
}

// A folder may come from a stranger, so a name in it must not lead out of it.
const char *database_file(Arena *arena, Folder *folder, sqlite3_stmt *rows, int column) {
  const char *file = database_text(arena, rows, column);
  if (g_path_is_absolute(file) || strstr(file, ".."))
    database_fail(folder, "%s: a row names a file outside its folder: %s", folder->path, file);
  return file;
}

Verdict database_verdict(Folder *folder, sqlite3_stmt *rows, int column) {
  const char *name = (const char *)sqlite3_column_text(rows, column) ?: "";
  for (Verdict verdict = VERDICT_PROVED; verdict < VERDICT_COUNT; verdict++)
    if (!strcmp(name, verdict_name(verdict)))
      return verdict;
  database_fail(folder, "%s/" DATABASE_NAME ": it holds an unknown verdict", folder->path);
  return VERDICT_ERROR;
}

void database_write_file(Folder *folder, const char *name, const void *data, size_t size) {
  g_autofree char *path = g_build_filename(folder->path, name, NULL);
  g_autofree char *parent = g_path_get_dirname(path);
  g_autoptr(GError) error = NULL;
  if (folder->error || g_file_test(path, G_FILE_TEST_EXISTS))
    return;
  if (g_mkdir_with_parents(parent, 0777))
    database_fail(folder, "%s: %s", parent, g_strerror(errno));
  else if (!g_file_set_contents(path, data, (gssize)size, &error))
    database_fail(folder, "%s", error->message);
}

static void lock_folder(Folder *folder) {
  if (g_mkdir_with_parents(folder->path, 0777) ||
      (folder->lock = open(folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) < 0)
    database_fail(folder, "%s: %s", folder->path, g_strerror(errno));
  else if (flock(folder->lock, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK)
    database_fail(folder, "%s: another lowproof is writing here; give each shard its own folder",
                  folder->path);
}

static void create_tables(Folder *folder) {
  g_autofree char *script =
      g_strdup_printf("BEGIN; %s PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT",
                      schema, APPLICATION_ID, FOLDER_FORMAT);
  if (!folder->error && sqlite3_exec(folder->db, script, NULL, NULL, NULL) != SQLITE_OK)
    fail_in_sqlite(folder);
}

static bool has_finding_files(const Folder *folder) {
  Arena *arena = arena_new();
  bool any = listing_of(arena, arena_printf(arena, "%s/findings", folder->path), NULL).count ||
             listing_of(arena, arena_printf(arena, "%s/crashes", folder->path), NULL).count;
  arena_free(arena);
  return any;
}

// Format 2 has the tables of format 1. Its findings and programs may also be IR, which a lowproof
// that knows only format 1 would misread.
static void upgrade(Folder *folder) {
  g_autofree char *script = g_strdup_printf("PRAGMA user_version = %d", FOLDER_FORMAT);
  if (!folder->error && sqlite3_exec(folder->db, script, NULL, NULL, NULL) != SQLITE_OK)
    fail_in_sqlite(folder);
}

static void check_format(Folder *folder, bool existed, bool write) {
  int64_t format = database_run(folder, "PRAGMA user_version", "");
  // A campaign that was killed as it started leaves a database with nothing in it.
  bool empty = !format && !database_run(folder, "SELECT count(*) FROM sqlite_schema", "");
  if (empty && existed && has_finding_files(folder))
    database_fail(folder,
                  "%s/" DATABASE_NAME ": it is empty, though the folder has findings; remove it, "
                  "and `lowproof triage` reads their files",
                  folder->path);
  else if (empty)
    create_tables(folder);
  else if (database_run(folder, "PRAGMA application_id", "") != APPLICATION_ID)
    database_fail(folder, "%s/" DATABASE_NAME ": not a campaign's database", folder->path);
  else if (format > FOLDER_FORMAT)
    database_fail(folder, "%s: its format is %lld, and this lowproof reads up to %d: upgrade it",
                  folder->path, (long long)format, FOLDER_FORMAT);
  else if (format < FOLDER_FORMAT && write)
    upgrade(folder);
}

Folder *database_open(Arena *arena, const char *path, bool write, const char **error) {
  Folder *folder = g_new(Folder, 1);
  *folder = (Folder){.path = g_strdup(path), .lock = -1};
  folder->statements = g_hash_table_new(NULL, NULL);
  bool existed = folder_exists(path);
  if (write)
    lock_folder(folder);
  else if (!existed)
    database_fail(folder, "%s: not a campaign folder: it has no " DATABASE_NAME, path);
  // An absolute name cannot be taken for a URI. A reader too may have to roll a journal back.
  g_autofree char *absolute = g_canonicalize_filename(path, NULL);
  const char *file = arena_printf(arena, "%s/" DATABASE_NAME, absolute);
  int mode = SQLITE_OPEN_READWRITE | (write ? SQLITE_OPEN_CREATE : 0);
  if (!folder->error && sqlite3_open_v2(file, &folder->db, mode, NULL) != SQLITE_OK)
    fail_in_sqlite(folder);
  if (!folder->error)
    sqlite3_busy_timeout(folder->db, BUSY_MILLISECONDS);
  check_format(folder, existed, write);
  if (!folder->error)
    return folder;
  *error = arena_strdup(arena, folder->error);
  folder_close(folder);
  return NULL;
}

bool folder_exists(const char *path) {
  g_autofree char *file = g_build_filename(path, DATABASE_NAME, NULL);
  return g_file_test(file, G_FILE_TEST_IS_REGULAR);
}

Folder *folder_open(Arena *arena, const char *path, const char **error) {
  return database_open(arena, path, false, error);
}

void folder_verify(Folder *folder) {
  if (database_run(folder, "SELECT count(*) FROM pragma_quick_check WHERE quick_check != 'ok'", ""))
    database_fail(folder, "%s/" DATABASE_NAME ": the database is damaged", folder->path);
}

const char *folder_error(const Folder *folder) { return folder->error; }

void folder_close(Folder *folder) {
  if (!folder)
    return;
  for (sqlite3_stmt *statement; folder->db && (statement = sqlite3_next_stmt(folder->db, NULL));)
    sqlite3_finalize(statement);
  sqlite3_close(folder->db);
  g_hash_table_unref(folder->statements);
  if (folder->lock >= 0)
    close(folder->lock);
  g_free(folder->path);
  g_free(folder->error);
  g_free(folder->run);
  g_free(folder->compiler);
  g_free(folder);
}
