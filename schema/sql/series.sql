-- The view of a series that is not by agent. Its rows repeat their run and tick, so SQLite can
-- index them for a join on any columns. The blocks find a run or a tick without an index.
CREATE VIEW {view} AS
  SELECT r.run AS run, r.tick AS tick{columns}
  FROM _blocks AS b, {rows} AS r
  WHERE b.series = {series} AND r.run = b.run AND likelihood(r.tick = b.tick, 0.125)
    AND r._row >= b.first_row AND r._row <= b.last_row
