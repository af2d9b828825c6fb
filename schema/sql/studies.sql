-- What tells runs apart, and what sweeps mean to do.

CREATE INDEX _sweep_runs_by_digest ON sweep_runs (digest);

CREATE TABLE _plans (  -- a later sweep of the same arm, build and seed replaces a row
  arm        TEXT NOT NULL,
  build_id   TEXT NOT NULL,
  first_seed INTEGER NOT NULL,
  replicates INTEGER NOT NULL,
  planned_at TEXT NOT NULL,
  place      INTEGER NOT NULL,  -- among the sweep's arms
  study      TEXT,
  replaces   TEXT,              -- the name that the arm had before a file changed
  experiment TEXT NOT NULL,
  UNIQUE (arm, build_id, first_seed)
);

CREATE TABLE _seeds (  -- SQL cannot derive them
  first_seed INTEGER NOT NULL,
  replicate  INTEGER NOT NULL,
  seed       INTEGER NOT NULL,
  PRIMARY KEY (first_seed, replicate)
) WITHOUT ROWID;

CREATE TABLE _reused (  -- runs that also count for a later build, at this place in its sweep
  run      INTEGER NOT NULL,
  build_id TEXT NOT NULL,
  arm      TEXT NOT NULL,
  digest   TEXT NOT NULL,
  PRIMARY KEY (run, build_id, arm)
) WITHOUT ROWID;

CREATE TABLE _renewed (  -- runs that a sweep has asked for again, after their seeds had other watchers
  run INTEGER PRIMARY KEY,
  at  TEXT NOT NULL
);

-- How a final metric was taken, unless by the model, or by `stats` with its usual name to the end.
CREATE TABLE _measures (
  run     INTEGER NOT NULL,
  name    TEXT NOT NULL,
  watcher TEXT NOT NULL,  -- the same for watchers that measure the same thing
  until   INTEGER,        -- the watcher's last tick, if it has one
  PRIMARY KEY (run, name)
) WITHOUT ROWID;

CREATE TABLE _sampled (  -- the parts of the digest that a run's samples show, such as Ant.x
  run  INTEGER NOT NULL,
  part TEXT NOT NULL,
  PRIMARY KEY (run, part)
) WITHOUT ROWID;
