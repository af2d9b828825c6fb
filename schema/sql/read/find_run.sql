-- An id or 'last' comes before a label that is spelled the same.
WITH exact AS (
  SELECT id FROM runs WHERE id = CAST(?1 AS INTEGER) AND CAST(id AS TEXT) = ?1
  UNION ALL
  SELECT id FROM runs WHERE ?1 = 'last' AND id = (SELECT max(id) FROM runs)
)
SELECT id FROM exact
UNION ALL
SELECT id FROM runs WHERE label = ?1 AND NOT EXISTS (SELECT * FROM exact)
