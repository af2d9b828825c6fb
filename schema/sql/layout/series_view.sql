-- CROSS JOIN keeps the small table in the outer loop.
DROP VIEW IF EXISTS main.{view};
CREATE VIEW {view} AS
  SELECT t.run AS run, t.tick AS tick{columns}
  FROM {ticks} AS t CROSS JOIN {rows} AS r ON r._row BETWEEN t.first_row AND t.last_row;
