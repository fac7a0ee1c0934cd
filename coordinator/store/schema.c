#include "coordinator/store/schema.h"

#include <stddef.h>

const char *const schema_steps[] = {
    /* `owner` is the coordinator that carries the run out. The plan is last because it is long. */
    "CREATE TABLE runs (id INTEGER PRIMARY KEY AUTOINCREMENT, state TEXT NOT NULL, message TEXT,"
    "  owner TEXT NOT NULL, title TEXT, submitter TEXT, series TEXT, created_ms INTEGER NOT NULL,"
    "  ended_ms INTEGER, shard_count INTEGER NOT NULL, plan TEXT NOT NULL);"

    /* A shard is finished when it has a comparison or a failure. */
    "CREATE TABLE shards (run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,"
    "  number INTEGER NOT NULL, target TEXT NOT NULL, collection TEXT NOT NULL, base_pack TEXT,"
    "  diff_pack TEXT, comparison INTEGER REFERENCES comparisons, failure TEXT,"
    "  PRIMARY KEY (run, number)) WITHOUT ROWID;"
    "CREATE INDEX shards_by_comparison ON shards (comparison);"

    /* What workers did for a run; a cached step leaves no trace here. */
    "CREATE TABLE steps (run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,"
    "  shard INTEGER NOT NULL, step TEXT NOT NULL, worker TEXT, ended_ms INTEGER NOT NULL,"
    "  elapsed_ms INTEGER NOT NULL, PRIMARY KEY (run, shard, step)) WITHOUT ROWID;"

    /* Runs share a comparison, so a repeated run adds no rows. */
    "CREATE TABLE comparisons (id INTEGER PRIMARY KEY AUTOINCREMENT, file TEXT NOT NULL UNIQUE);"

    /* The rows that are not `same`: enum row_field, after figures to sort and filter by. */
    "CREATE TABLE rows (id INTEGER PRIMARY KEY,"
    "  comparison INTEGER NOT NULL REFERENCES comparisons ON DELETE CASCADE,"
    "  base_bytes REAL, diff_bytes REAL, base_perfscore REAL, diff_perfscore REAL,"
    "  base_spills REAL, diff_spills REAL,"
    "  context TEXT NOT NULL, method TEXT, tier TEXT, minopts INTEGER, status TEXT NOT NULL,"
    "  pattern TEXT, pattern_is_whole INTEGER, base_outcome TEXT, base_note TEXT,"
    "  base_metrics TEXT, diff_outcome TEXT, diff_note TEXT, diff_metrics TEXT);"
    "CREATE INDEX rows_by_comparison ON rows (comparison);"
    /* What queries read of those rows; `kind` is an enum row_column. */
    "CREATE TABLE row_keys (comparison INTEGER NOT NULL REFERENCES comparisons ON DELETE CASCADE,"
    "  kind INTEGER NOT NULL, content BLOB NOT NULL, PRIMARY KEY (comparison, kind));"

    /* From the digest of a job to that of its pack or comparison. */
    "CREATE TABLE cache (job TEXT PRIMARY KEY, file TEXT NOT NULL, used_ms INTEGER NOT NULL)"
    "  WITHOUT ROWID;"

    /* The history of each series, which outlives the runs that it came from. */
    "CREATE TABLE nights (run INTEGER PRIMARY KEY, series TEXT NOT NULL, follows INTEGER NOT NULL,"
    "  time_ms INTEGER NOT NULL, jit TEXT, jit_version TEXT, title TEXT, timing_run INTEGER,"
    "  UNIQUE (series, follows));"

    /* Sums over the contexts that both sides compiled; `logs` is that of ln(diff / base). */
    "CREATE TABLE history (night INTEGER REFERENCES nights ON DELETE CASCADE, metric TEXT,"
    "  target TEXT, collection TEXT, estimated INTEGER, contexts INTEGER, improved INTEGER,"
    "  regressed INTEGER, base REAL, diff REAL, logs REAL, noise_squared REAL,"
    "  PRIMARY KEY (night, metric, target, collection, estimated)) WITHOUT ROWID;"

    /* The contexts that a night changed. */
    "CREATE TABLE method_history (night INTEGER NOT NULL REFERENCES nights ON DELETE CASCADE,"
    "  target TEXT, collection TEXT, context TEXT, method TEXT, tier TEXT, base_bytes REAL,"
    "  diff_bytes REAL, base_perfscore REAL, diff_perfscore REAL, perfscore_estimated INTEGER,"
    "  base_spills REAL, diff_spills REAL, spills_estimated INTEGER);"
    "CREATE INDEX method_history_by_night ON method_history (night);"

    /* How long one side of a shard last took. */
    "CREATE TABLE costs (data TEXT PRIMARY KEY, cost_ms INTEGER NOT NULL) WITHOUT ROWID;",

    /* Version 2. A shard keeps its results by name. `comparison` now stands for its final result,
     * whatever the kind of run. */
    "CREATE TABLE shard_results (run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,"
    "  shard INTEGER NOT NULL, name TEXT NOT NULL, file TEXT NOT NULL,"
    "  PRIMARY KEY (run, shard, name)) WITHOUT ROWID;"
    "INSERT INTO shard_results"
    "  SELECT run, number, 'base', base_pack FROM shards WHERE base_pack NOTNULL"
    "  UNION ALL SELECT run, number, 'diff', diff_pack FROM shards WHERE diff_pack NOTNULL"
    "  UNION ALL SELECT run, number, 'comparison', file FROM shards"
    "    JOIN comparisons ON comparisons.id = comparison;"
    "ALTER TABLE shards DROP COLUMN base_pack;"
    "ALTER TABLE shards DROP COLUMN diff_pack;"

    /* Version 1 cached packs without checking them, so each is checked when it is next used. */
    "ALTER TABLE cache ADD COLUMN is_checked INTEGER NOT NULL DEFAULT 0;"

    /* Named tokens, by the digest of their text, and the one that started each run. */
    "CREATE TABLE tokens (name TEXT PRIMARY KEY, digest TEXT NOT NULL UNIQUE,"
    "  max_priority TEXT NOT NULL, created_ms INTEGER NOT NULL) WITHOUT ROWID;"
    "ALTER TABLE runs ADD COLUMN token TEXT;",

    /* Version 3. See pages.h. */
    "CREATE TABLE pages (run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,"
    "  name TEXT NOT NULL, build TEXT, content TEXT NOT NULL, PRIMARY KEY (run, name));"

    /* See farm_record.h. */
    "CREATE TABLE attempts (id INTEGER PRIMARY KEY,"
    "  run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE, label TEXT, worker TEXT,"
    "  outcome TEXT NOT NULL, reason TEXT, cost_ms INTEGER, start_ms INTEGER, elapsed_ms INTEGER);"
    "CREATE INDEX attempts_by_run ON attempts (run);"
    "CREATE TABLE outages (start_ms INTEGER NOT NULL, end_ms INTEGER NOT NULL);"
    "CREATE TABLE farm_counts (name TEXT PRIMARY KEY, value INTEGER NOT NULL) WITHOUT ROWID;"

    /* See run_names.h. They are not in `runs`, where reading them would step over the plan. */
    "CREATE TABLE run_names (run INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,"
    "  sides TEXT, fingerprint TEXT);"
    "INSERT INTO run_names (run, sides) SELECT id, (SELECT group_concat(atom, ' ')"
    "  FROM json_tree(plan, '$.toolchains') WHERE key = 'label' OR path GLOB '*].options')"
    "  FROM runs;"

    /* The options of a night's JIT, with blanks between them. */
    "ALTER TABLE nights ADD COLUMN options TEXT;"
    "UPDATE nights SET options = (SELECT group_concat(value, ' ') FROM runs, json_each(plan,"
    "  '$.toolchains[' || json_extract(plan, '$.shards[0].toolchains[1]') || '].options')"
    "  WHERE runs.id = run);",
    NULL,
};
