-- The views that are not series. Some end in the columns that the user has added.

-- R gives a column the type of its first row, and would read later text as 0.
CREATE VIEW IF NOT EXISTS params AS SELECT run, name, value{_params} FROM _params
  ORDER BY typeof(value) != 'text', run, name;

CREATE VIEW IF NOT EXISTS agents AS
  SELECT run, agent, type, name, born, died{_lives} FROM _lives WHERE born IS NOT NULL;

CREATE VIEW IF NOT EXISTS memberships AS
  SELECT run, agent, group_name, role, joined, left_at FROM _lives WHERE joined IS NOT NULL;

-- These two have no key by agent. As joins, they are copied and indexed for a LEFT JOIN.

CREATE VIEW IF NOT EXISTS tasks AS
  SELECT run, task, parent, agent, skill, requested, started, finished{_tasks}
  FROM (SELECT 1), _tasks;

CREATE VIEW IF NOT EXISTS procedures AS
  SELECT run, procedure, parent, agent, name, started, ended, outcome, waiting_for{_procedures}
  FROM (SELECT 1), _procedures;

CREATE VIEW IF NOT EXISTS fingerprints AS
  SELECT run, tick, CAST(printf('%016x', digest) AS TEXT) AS digest, CAST((
    SELECT group_concat(text || lower(hex(substr(coalesce(d.hashes, (
      SELECT hashes FROM _digests AS earlier WHERE earlier.run = d.run AND earlier.tick < d.tick
      ORDER BY earlier.tick DESC LIMIT 1)), 8 * blank + 1, 8))), '')
    FROM _digest_forms AS f WHERE f.run = d.run AND f.form = d.form) AS TEXT) AS parts
  FROM _digests AS d;

-- For programs that need one declared type in each column. A computed column has none, unless the
-- view starts with a SELECT of stored columns, which here gives no rows.

CREATE VIEW IF NOT EXISTS typed_params AS
  SELECT id AS run, model AS name, seconds AS number, model AS text FROM runs WHERE false
  UNION ALL
  SELECT run, name, CAST(iif(typeof(value) = 'text', NULL, value) AS REAL),
    CAST(iif(typeof(value) = 'text', value, NULL) AS TEXT)
  FROM _params;

CREATE VIEW IF NOT EXISTS typed_metrics AS
  SELECT id AS run, ticks AS tick, model AS name, seconds AS value FROM runs WHERE false
  UNION ALL SELECT run, tick, name, CAST(value AS REAL) FROM metrics;

CREATE VIEW IF NOT EXISTS typed_final_metrics AS
  SELECT id AS run, model AS name, ticks AS tick, seconds AS value FROM runs WHERE false
  UNION ALL SELECT run, name, tick, CAST(value AS REAL) FROM final_metrics;
