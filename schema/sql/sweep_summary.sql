-- A row for each arm of a sweep and each metric, with the 95% interval of its final value's mean.

-- A seed that was run again counts once, by its latest run.
CREATE VIEW _counted_runs AS
  SELECT arm, label, max(run) AS run FROM sweep_runs CROSS JOIN runs ON id = run
  WHERE status = 'finished' GROUP BY arm, seed;

CREATE VIEW sweep_summary AS
  WITH counted AS (SELECT arm, run, min(run) OVER (PARTITION BY arm) AS first FROM _counted_runs),
  -- Taking the first run's value off the others keeps the sum of squares from cancelling.
  shifted AS (
    SELECT arm, first, m.name AS metric, coalesce(origin.value, 0) AS origin,
      1.0 * m.value - coalesce(origin.value, 0) AS offset
    FROM counted CROSS JOIN final_metrics AS m USING (run)
    LEFT JOIN final_metrics AS origin ON origin.run = first AND origin.name = m.name),
  moments AS (
    SELECT arm, first, metric, count(offset) AS n, origin + avg(offset) AS mean,
      sqrt(max(sum(offset * offset) - sum(offset) * avg(offset), 0) / (count(offset) - 1)) AS sd
    FROM shifted GROUP BY first, metric),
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
    FROM moments)
  -- The first SELECT gives no rows, and the columns their declared types.
  SELECT uuid AS arm, model, label, experiment AS params, model AS metric, ticks AS n,
    seconds AS mean, seconds AS sd, seconds AS low, seconds AS high FROM runs WHERE false
  UNION ALL
  SELECT arm, model, label, CAST(json_extract(experiment, '$.params') AS TEXT), metric,
    CAST(n AS INTEGER), CAST(mean AS REAL), CAST(sd AS REAL), CAST(mean - half AS REAL),
    CAST(mean + half AS REAL)
  FROM intervals CROSS JOIN runs ON id = first;
