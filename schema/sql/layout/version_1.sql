-- Format version 1. Names that start with an underscore are storage; query the others.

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

CREATE TABLE params (
  run   INTEGER NOT NULL,
  name  TEXT NOT NULL,
  value,  -- with its own type; a boolean is 0 or 1, and a list or object is JSON text
  PRIMARY KEY (run, name)
) WITHOUT ROWID;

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

CREATE TABLE agents (
  run   INTEGER NOT NULL,
  agent INTEGER NOT NULL,
  type  TEXT NOT NULL,
  name  TEXT,
  born  INTEGER NOT NULL,
  died  INTEGER,
  PRIMARY KEY (run, agent)
) WITHOUT ROWID;

CREATE TABLE _memberships (
  run        INTEGER NOT NULL,
  agent      INTEGER NOT NULL,
  group_name TEXT NOT NULL,
  role       TEXT NOT NULL,
  spell      INTEGER NOT NULL,  -- 0 unless the agent left the role alive; then 1, 2 and so on
  joined     INTEGER NOT NULL,
  left_at    INTEGER,
  PRIMARY KEY (run, agent, group_name, role, spell)
) WITHOUT ROWID;

CREATE VIEW memberships AS SELECT run, agent, group_name, role, joined, left_at FROM _memberships;

CREATE TABLE tasks (
  run       INTEGER NOT NULL,
  task      INTEGER NOT NULL,  -- its request's id in messages
  parent    INTEGER,           -- the task that it is a subtask of
  agent     INTEGER NOT NULL,
  skill     TEXT NOT NULL,
  requested INTEGER NOT NULL,  -- the request reached the agent
  started   INTEGER,           -- the agent took it
  finished  INTEGER,           -- the answer left
  PRIMARY KEY (run, task)
) WITHOUT ROWID;

CREATE TABLE procedures (
  run         INTEGER NOT NULL,
  procedure   INTEGER NOT NULL,
  parent      INTEGER,  -- the procedure that called or started it
  agent       INTEGER,
  name        TEXT,
  started     INTEGER,
  ended       INTEGER,
  outcome     TEXT,     -- 'returned', 'failed', 'cancelled' or 'waiting'; NULL if the run broke off
  waiting_for TEXT,     -- when the run ended, unless it was waiting for other procedures
  PRIMARY KEY (run, procedure)
) WITHOUT ROWID;

-- The rows of the built-in series. series.sql gives each its ticks and its view.

CREATE TABLE _rows_metrics (
  _row  INTEGER PRIMARY KEY,
  name  TEXT,
  value  -- an integer or a real
);

CREATE TABLE _rows_messages (  -- the tick of a row is when its fate was settled
  _row      INTEGER PRIMARY KEY,
  id        INTEGER,
  sent      INTEGER,
  delivered INTEGER,  -- NULL unless the fate is 'delivered'
  sender    INTEGER,
  receiver  INTEGER,  -- NULL for a signal without receivers
  kind      TEXT,
  subject   TEXT,
  reply_to  INTEGER,
  fate      TEXT,     -- 'delivered', 'dropped' or 'pending'
  payload   TEXT      -- JSON
);

CREATE TABLE _rows_task_states (  -- a row for each change; an agent starts idle
  _row  INTEGER PRIMARY KEY,
  agent INTEGER,
  state TEXT  -- 'idle', 'waiting-for-answer' or 'busy'
);

CREATE TABLE _rows_fingerprints (
  _row   INTEGER PRIMARY KEY,
  digest TEXT,
  parts  TEXT  -- a JSON object
);
