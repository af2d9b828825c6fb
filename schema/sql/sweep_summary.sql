-- A row for each arm of a sweep, build and metric, with the 95% interval of its final value's mean.

CREATE VIEW sweep_summary AS
  WITH swept AS (
    SELECT *, iif(outcome = 'finished', run, NULL) AS finished,
      CASE WHEN outcome != 'finished' THEN NULL WHEN run NOT IN (SELECT run FROM _measures) THEN ''
      ELSE (SELECT group_concat(name || watcher || quote(until)) FROM _measures WHERE run = p.run)
      END AS measures
    FROM _pooled_runs AS p WHERE digest NOT NULL AND NOT superseded),
  seeds AS (
    SELECT arm, build_id, files, max(standing || outcome) AS best, max(ran_at) AS ran_at,
      max(plan) AS plan, max(run) AS any_run, count(finished) AS repeats, min(finished) AS first,
      group_concat(finished) AS finished, min(measures) AS least, max(measures) AS most
    FROM swept GROUP BY arm, build_id, files, seed),
  pools AS (
    SELECT arm, build_id, files, max(ran_at) AS ran_at, max(plan) AS plan, max(any_run) AS any_run,
      min(first) AS first, sum(best GLOB '*failed') AS failed, sum(best GLOB '*crashed') AS crashed,
      sum(best GLOB '*missing') AS missing, '[' || group_concat(finished) || ']' AS finished,
      max(repeats) > 1 OR min(least) < max(most) AS is_mixed
    FROM seeds GROUP BY arm, build_id, files),
  described AS (
    SELECT pools.*, coalesce(p.experiment, runs.experiment) AS experiment,
      coalesce(p.study, s.sweep_label) AS study
    FROM pools LEFT JOIN _plans AS p ON p.rowid = plan
    LEFT JOIN runs ON id = any_run LEFT JOIN sweep_runs AS s ON s.run = any_run),
  arms AS MATERIALIZED (
    SELECT row_number() OVER () AS pool, first, finished, is_mixed, plan, any_run, arm, build_id,
      failed, crashed, missing, iif(EXISTS (SELECT * FROM _files), (
        SELECT json_group_object(path, digest) FROM (
          SELECT DISTINCT _files.path, digest FROM json_each(finished) CROSS JOIN _files ON run = value
          ORDER BY 1)), '{}') AS files,
      build_id = first_value(build_id) OVER (
        PARTITION BY json_extract(experiment, '$.model'),
          coalesce(study, json_extract(experiment, '$.label'))
        ORDER BY ran_at DESC) AS newest
    FROM described),
  -- Only where seeds repeat or watchers differ is there a choice between values.
  ranked AS (
    SELECT pool, v.run, name, row_number() OVER (
        PARTITION BY pool, name, watcher, until, seed ORDER BY coalesce(at, started_at) DESC) AS place,
      max((until IS NULL) || coalesce(at, started_at) || watcher || quote(until))
        OVER (PARTITION BY pool, name, watcher, until) AS standing
    FROM arms CROSS JOIN json_each(finished) AS f CROSS JOIN runs ON runs.id = f.value
    LEFT JOIN _renewed AS r ON r.run = runs.id CROSS JOIN _final_values AS v ON v.run = runs.id
    WHERE is_mixed),
  chosen AS (
    SELECT pool || ' ' || run || ' ' || name
    FROM (SELECT *, max(standing) OVER (PARTITION BY pool, name) AS highest FROM ranked)
    WHERE place = 1 AND standing = highest),
  -- Taking the first run's value off the others keeps the sum of squares from cancelling.
  shifted AS (
    SELECT arms.*, m.name AS metric, coalesce(origin.value, 0) AS origin,
      1.0 * m.value - coalesce(origin.value, 0) AS offset
    FROM arms CROSS JOIN json_each(finished) AS f CROSS JOIN final_metrics AS m ON m.run = f.value
    LEFT JOIN final_metrics AS origin ON origin.run = first AND origin.name = m.name
    WHERE NOT is_mixed OR pool || ' ' || m.run || ' ' || m.name IN chosen),
  moments AS (
    SELECT plan, any_run, arm, build_id, newest, files, failed, crashed, missing, metric,
      count(offset) AS n, origin + avg(offset) AS mean,
      sqrt(max(sum(offset * offset) - sum(offset) * avg(offset), 0) / (count(offset) - 1)) AS sd
    FROM shifted GROUP BY pool, metric),
  -- Student's t: from a table, and beyond it from its series in 1 / (n - 1).
  intervals AS (
    SELECT *, sd / sqrt(n) * CASE n
      WHEN 2 THEN 12.7062047 WHEN 3 THEN 4.3026527 WHEN 4 THEN 3.1824463 WHEN 5 THEN 2.7764451
      WHEN 6 THEN 2.5705818 WHEN 7 THEN 2.4469119 WHEN 8 THEN 2.3646243 WHEN 9 THEN 2.3060041
      WHEN 10 THEN 2.2621572 WHEN 11 THEN 2.2281389 WHEN 12 THEN 2.2009852 WHEN 13 THEN 2.1788128
      WHEN 14 THEN 2.1603687 WHEN 15 THEN 2.1447867 WHEN 16 THEN 2.1314495 WHEN 17 THEN 2.1199053
      WHEN 18 THEN 2.1098156 WHEN 19 THEN 2.1009220 WHEN 20 THEN 2.0930241 WHEN 21 THEN 2.0859634
      ELSE 1.9599640 + (2.3722712 + (2.8224986 + (2.5558497 + 1.5895341 / (n - 1))
        / (n - 1)) / (n - 1)) / (n - 1) END AS half
    FROM moments),
  figures AS (
    SELECT * FROM intervals
    UNION ALL
    SELECT plan, any_run, arm, build_id, newest, files, failed, crashed, missing,
      CAST(NULL AS TEXT), 0, NULL, NULL, NULL FROM arms WHERE first IS NULL),
  named AS (
    SELECT figures.*, coalesce(p.experiment, runs.experiment) AS experiment
    FROM figures LEFT JOIN _plans AS p ON p.rowid = plan LEFT JOIN runs ON id = any_run)
  -- The first SELECT gives no rows, and the columns their declared types.
  SELECT uuid AS arm, model, label, experiment AS params, model AS metric, ticks AS n,
    seconds AS mean, seconds AS sd, seconds AS low, seconds AS high, build_id, ticks AS newest,
    experiment AS files, ticks AS failed, ticks AS crashed, ticks AS missing, experiment
  FROM runs WHERE false
  UNION ALL
  SELECT CAST(arm AS TEXT), CAST(json_extract(experiment, '$.model') AS TEXT),
    CAST(json_extract(experiment, '$.label') AS TEXT),
    CAST(json_extract(experiment, '$.params') AS TEXT), metric, CAST(n AS INTEGER),
    CAST(mean AS REAL), CAST(sd AS REAL), CAST(mean - half AS REAL), CAST(mean + half AS REAL),
    CAST(build_id AS TEXT), CAST(newest AS INTEGER), CAST(files AS TEXT),
    CAST(failed AS INTEGER), CAST(crashed AS INTEGER), CAST(missing AS INTEGER),
    CAST(json_remove(experiment, '$.seed', '$.watchers', '$.fingerprint_every') AS TEXT)
  FROM named;
