-- What is stored once for each run. Names that start with an underscore are storage.

CREATE TABLE runs (
  id                INTEGER PRIMARY KEY AUTOINCREMENT,  -- never reused
  uuid              TEXT NOT NULL UNIQUE,               -- the same in every copy of the run
  model             TEXT NOT NULL,
  label             TEXT,
  seed              INTEGER NOT NULL,
  status            TEXT NOT NULL
                    CHECK (status IN ('running', 'finished', 'failed', 'interrupted', 'crashed')),
  ticks             INTEGER,        -- the last tick that is whole on disk; NULL if not even tick 0 is
  fingerprint       TEXT,           -- the digest at that tick
  fingerprint_parts TEXT,           -- its parts, as a JSON object
  error             TEXT,
  started_at        TEXT NOT NULL,  -- UTC, ISO 8601
  ended_at          TEXT,
  seconds           REAL,           -- from the model's set-up to the last commit
  lockstep_version  TEXT NOT NULL,
  git_commit        TEXT,           -- of the model's source; NULL outside a repository
  git_dirty         INTEGER,
  build_id          TEXT,
  compiler          TEXT NOT NULL,
  compiler_flags    TEXT NOT NULL,
  host              TEXT NOT NULL,
  command_line      TEXT NOT NULL,
  reproducible      INTEGER NOT NULL,  -- 0 under the real-time clock
  replay_of         TEXT,           -- the uuid of the run that this one replays
  experiment        TEXT NOT NULL   -- an experiment file with every default filled in
);

CREATE INDEX _running ON runs (id) WHERE status = 'running';

CREATE TABLE final_metrics (  -- the last value of each metric of a finished run
  run   INTEGER NOT NULL,
  name  TEXT NOT NULL,
  tick  INTEGER NOT NULL,
  value,
  PRIMARY KEY (run, name)
) WITHOUT ROWID;

CREATE TABLE sweep_runs (
  run       INTEGER PRIMARY KEY,
  arm       TEXT NOT NULL,     -- the same for runs that differ in seed and watchers alone
  replicate INTEGER NOT NULL,  -- from 1
  digest    TEXT NOT NULL      -- of the experiment and its files; tells a sweep what is done
);

-- The files that models have read. Runs that read the same bytes share one copy.

CREATE TABLE _contents (
  digest  TEXT PRIMARY KEY,  -- XXH3 of the content
  content BLOB NOT NULL
);

CREATE TABLE _files (
  run    INTEGER NOT NULL,
  path   TEXT NOT NULL,  -- as the model spelled it
  digest TEXT NOT NULL,
  PRIMARY KEY (run, path)
) WITHOUT ROWID;

CREATE VIEW files AS SELECT run, path, digest, content FROM _files JOIN _contents USING (digest);

CREATE TRIGGER _add_file INSTEAD OF INSERT ON files BEGIN
  INSERT OR IGNORE INTO _contents VALUES (new.digest, CAST(new.content AS BLOB));
  INSERT OR IGNORE INTO _files VALUES (new.run, new.path, new.digest);
END;
