-- All but the run, and a row's own number, which the other file may have given away.
WITH c AS (SELECT * FROM pragma_table_info(?1, 'source'))
SELECT name, type FROM c
WHERE name != 'run' AND NOT (pk = 1 AND upper(type) = 'INTEGER' AND (SELECT max(pk) FROM c) = 1)
