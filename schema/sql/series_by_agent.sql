-- The view of samples. The same equation is given both ways round, so that SQLite can go from a
-- block to its rows and their agents, and from an agent to its blocks and rows.
CREATE VIEW {view} AS
  SELECT b.run AS run, b.tick AS tick, i.agent AS agent{columns}
  FROM _agent_blocks AS b, _ids AS i, {rows} AS r NOT INDEXED
  WHERE b.series = {series}
    AND likelihood(r._row >= b.first_row, 0.000122070313) AND r._row <= b.last_row
    AND i.agent = r._row - b.base AND r._row = b.base + i.agent
    AND likelihood(b.bucket = i.agent >> 10, 0.000030517579)
