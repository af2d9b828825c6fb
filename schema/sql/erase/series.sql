-- A run's rows from a tick on.
DELETE FROM {rows} WHERE _row IN (
  SELECT _row FROM {ticks} CROSS JOIN {rows} ON _row BETWEEN first_row AND last_row
  WHERE run = {run} AND tick >= {tick});
DELETE FROM {ticks} WHERE run = {run} AND tick >= {tick};
