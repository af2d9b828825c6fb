-- Both statements go through the ranges in the order of their key, so the first can tell which
-- numbers the second will give its rows.
INSERT OR FAIL INTO main.{ticks} (run, tick, first_row, last_row)
SELECT new, tick, last - (last_row - first_row), last FROM (
  SELECT new, tick, first_row, last_row,
    (SELECT coalesce(max(_row), 0) FROM main.{rows})
      + sum(last_row - first_row + 1) OVER (ORDER BY old, tick, first_row ROWS UNBOUNDED PRECEDING)
      AS last
  FROM merging CROSS JOIN source.{ticks} ON run = old);

INSERT OR FAIL INTO main.{rows} ({columns})
SELECT {values} FROM merging
CROSS JOIN source.{ticks} AS t ON t.run = merging.old
CROSS JOIN source.{rows} AS r ON r._row BETWEEN t.first_row AND t.last_row;
