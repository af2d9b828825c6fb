-- A run that still reads as running has lost its writer. Another merge may have come first.
INSERT INTO main.runs (id, status, {columns})
SELECT ?2, iif(status = 'running', 'crashed', status), {columns} FROM source.runs
WHERE id = ?1 AND uuid NOT IN (SELECT uuid FROM main.runs)
