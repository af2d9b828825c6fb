-- AUTOINCREMENT gives no id up to the one in this table.
INSERT INTO sqlite_sequence (name, seq)
SELECT 'runs', 0 WHERE NOT EXISTS (SELECT * FROM sqlite_sequence WHERE name = 'runs');
UPDATE sqlite_sequence SET seq = seq + {count} WHERE name = 'runs';
