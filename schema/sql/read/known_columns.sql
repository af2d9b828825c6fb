-- In every attached file.
SELECT t.name, c.name FROM pragma_table_list AS t, pragma_table_info(t.name, t.schema) AS c
WHERE t.name NOT GLOB '_*' AND t.name NOT GLOB 'sqlite_*'
