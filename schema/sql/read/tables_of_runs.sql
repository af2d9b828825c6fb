-- Every table that holds something of a run, users' own included.
SELECT name, sql FROM {file}.sqlite_schema AS s
WHERE type = 'table' AND sql NOT LIKE 'CREATE VIRTUAL %'
  AND EXISTS (SELECT * FROM pragma_table_info(s.name, '{file}') WHERE name = 'run')
