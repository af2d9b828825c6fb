-- The tables behind the views. docs/architecture.md says why they have this shape.

CREATE TABLE _params (
  run   INTEGER NOT NULL,
  name  TEXT NOT NULL,
  value,  -- with its own type; a boolean is 0 or 1, and a list or object is JSON text
  PRIMARY KEY (run, name)
) WITHOUT ROWID;

-- A series is a view with rows by run and tick. Its rows are appended to the table _series_<id>.

CREATE TABLE _series (
  series   INTEGER PRIMARY KEY,
  name     TEXT NOT NULL UNIQUE COLLATE NOCASE,
  by_agent INTEGER NOT NULL  -- 1 if its blocks are in _agent_blocks
);

CREATE TABLE _columns (  -- a field whose type has changed has one for each type
  series INTEGER NOT NULL,
  place  INTEGER NOT NULL,  -- the stored column is c<place>
  name   TEXT NOT NULL,
  type   TEXT NOT NULL,     -- empty if it takes integers and reals alike
  PRIMARY KEY (series, place)
) WITHOUT ROWID;

CREATE TABLE _watched (  -- the series that a run was to fill, even if it stayed empty
  run    INTEGER NOT NULL,
  series INTEGER NOT NULL,
  PRIMARY KEY (run, series)
) WITHOUT ROWID;

CREATE TABLE _blocks (  -- ranges of rows of one tick
  run       INTEGER NOT NULL,
  series    INTEGER NOT NULL,
  tick      INTEGER NOT NULL,
  first_row INTEGER NOT NULL,
  last_row  INTEGER NOT NULL,
  size      INTEGER NOT NULL,
  PRIMARY KEY (run, series, tick, first_row)
) WITHOUT ROWID;

-- A sample's row holds only its fields. Its number is its block's base plus its agent.
CREATE TABLE _agent_blocks (
  run       INTEGER NOT NULL,
  series    INTEGER NOT NULL,
  tick      INTEGER NOT NULL,
  bucket    INTEGER NOT NULL,  -- agent >> 10, so that an agent leads only to the ticks of its time
  first_row INTEGER NOT NULL,
  last_row  INTEGER NOT NULL,
  size      INTEGER NOT NULL,  -- less than the range, if there are gaps between the agents
  base      INTEGER NOT NULL,
  PRIMARY KEY (run, series, tick, bucket, first_row)
) WITHOUT ROWID;

CREATE INDEX _agent_blocks_by_bucket
  ON _agent_blocks (run, series, bucket, tick, first_row, last_row, base, size);

-- Every id that has been sampled. It makes `agent` a real column, from which SQLite can find a row.
CREATE TABLE _ids (
  agent INTEGER PRIMARY KEY,
  unused  -- an INSERT must name some column in order to leave the numbering to SQLite
);

-- Rows that are completed as the run goes on. SQLite would rather search all of a run than build a
-- better index for a join, if some index starts with `run`. So these keys start with a constant.

-- A row is an agent's life, one of its spells in a role, or its life and first spell at once.
CREATE TABLE _lives (
  _zero      INTEGER NOT NULL DEFAULT 0,
  run        INTEGER NOT NULL,
  agent      INTEGER NOT NULL,
  type       TEXT,
  name       TEXT,
  born       INTEGER,
  died       INTEGER,
  group_name TEXT,
  role       TEXT,
  joined     INTEGER,
  left_at    INTEGER
);
CREATE INDEX _lives_key ON _lives (_zero, run, agent);

CREATE TABLE _tasks (
  _zero     INTEGER NOT NULL DEFAULT 0,
  run       INTEGER NOT NULL,
  task      INTEGER NOT NULL,
  parent    INTEGER,
  agent     INTEGER,
  skill     TEXT,
  requested INTEGER,
  started   INTEGER,
  finished  INTEGER
);
CREATE UNIQUE INDEX _tasks_key ON _tasks (_zero, run, task);

CREATE TABLE _procedures (
  _zero       INTEGER NOT NULL DEFAULT 0,
  run         INTEGER NOT NULL,
  procedure   INTEGER NOT NULL,
  parent      INTEGER,
  agent       INTEGER,
  name        TEXT,
  started     INTEGER,
  ended       INTEGER,
  outcome     TEXT,
  waiting_for TEXT
);
CREATE UNIQUE INDEX _procedures_key ON _procedures (_zero, run, procedure);

-- A digest's parts are JSON, in which only some hashes change. The text around those is a form.

CREATE TABLE _digests (
  run     INTEGER NOT NULL,
  tick    INTEGER NOT NULL,
  digest  INTEGER NOT NULL,
  history INTEGER,
  form    INTEGER NOT NULL,
  hashes  BLOB,  -- eight bytes for each blank; NULL if they are those of the digest before
  PRIMARY KEY (run, tick)
) WITHOUT ROWID;

CREATE TABLE _digest_forms (
  run   INTEGER NOT NULL,
  form  INTEGER NOT NULL,
  blank INTEGER NOT NULL,  -- from 0
  text  TEXT NOT NULL,     -- what comes before that blank, or after the last
  PRIMARY KEY (run, form, blank)
) WITHOUT ROWID;
