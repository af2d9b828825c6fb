-- The one rule for which runs count. sweep_summary and all commands read it from these views.

-- Runs may be pooled if they share `arm`, `build_id` and `files`. Of a pool's rows with one seed,
-- the highest `standing` counts. A planned run is a row too, which any real one outranks.
--
-- Here and in sweep_summary, nothing is joined but by a key or with IN, which is never quadratic.
CREATE VIEW _pooled_runs AS
  WITH members AS NOT MATERIALIZED (
    SELECT id AS run, CAST(coalesce(build_id, '') AS TEXT) AS build_id, digest, CAST(coalesce(
      arm, json_remove(experiment, '$.seed', '$.watchers', '$.fingerprint_every')) AS TEXT) AS arm
    FROM runs LEFT JOIN sweep_runs ON run = id
    UNION ALL SELECT run, build_id, digest, arm FROM _reused),
  edited AS MATERIALIZED (SELECT path FROM _files GROUP BY path HAVING min(digest) < max(digest)),
  -- Input files that differ between the runs of one arm. A sweep renames an arm when a file
  -- changes, so these files changed during a sweep, or between runs that no sweep made.
  changed AS MATERIALIZED (
    SELECT arm || build_id || path FROM members CROSS JOIN _files AS f USING (run)
    WHERE EXISTS (SELECT * FROM edited) AND +path IN edited
    GROUP BY arm, build_id, path HAVING min(f.digest) < max(f.digest)),
  judged AS NOT MATERIALIZED (
    SELECT m.*, seed, coalesce((SELECT at FROM _renewed WHERE run = id), started_at) AS started_at,
      iif(EXISTS (SELECT * FROM changed), (
        SELECT replace(json_group_object(path, digest), '{}', '') FROM _files AS f
        WHERE f.run = m.run AND m.arm || m.build_id || path IN changed), '') AS files,
      EXISTS (SELECT * FROM _plans AS p WHERE p.arm = m.arm AND p.build_id = m.build_id) AS planned,
      iif(status IN ('running', 'interrupted') OR error_kind = 'storage', 'missing', status) AS outcome
    FROM members AS m CROSS JOIN runs ON id = run),
  versions AS MATERIALIZED (
    SELECT DISTINCT arm, build_id, files FROM judged WHERE EXISTS (SELECT * FROM changed)
      AND arm || build_id IN (SELECT arm || build_id FROM judged WHERE files != '')),
  -- An arm with such a file is split by the file's content. It no longer counts once a sweep has
  -- redone it.
  superseded AS MATERIALIZED (
    SELECT replaces || build_id FROM _plans AS later
    WHERE replaces || build_id IN (SELECT arm || build_id FROM versions) AND NOT EXISTS (
      SELECT * FROM _plans WHERE arm = later.replaces AND build_id = later.build_id
        AND planned_at > later.planned_at)),
  plans AS (
    SELECT p.rowid AS plan, p.*, '' AS files FROM _plans AS p
    WHERE arm || build_id NOT IN (SELECT arm || build_id FROM versions)
    UNION ALL SELECT p.rowid, p.*, files FROM versions CROSS JOIN _plans AS p USING (arm, build_id))
  SELECT arm, build_id, files, seed, run, digest, outcome,
    CASE outcome WHEN 'finished' THEN 3 WHEN 'missing' THEN 1 ELSE 2 END || started_at AS standing,
    iif(planned, '', started_at) AS ran_at,  -- a sweep's runs date from its start
    NULL AS plan, EXISTS (SELECT * FROM superseded) AND arm || build_id IN superseded AS superseded
  FROM judged WHERE outcome != 'missing' OR NOT planned
  UNION ALL
  SELECT arm, build_id, files, seed, NULL, '', 'missing', '0', planned_at, plan,
    EXISTS (SELECT * FROM superseded) AND arm || build_id IN superseded
  FROM plans CROSS JOIN _seeds USING (first_seed) WHERE replicate <= replicates;

-- Values may be pooled if they share `name`, `watcher` and `until`. If a pool has several such sets
-- for one name, those without an `until` come first, and then the one of the highest standing.
CREATE VIEW _final_values AS
  SELECT run, name, value, coalesce(watcher, '') AS watcher, until
  FROM final_metrics LEFT JOIN _measures USING (run, name);
