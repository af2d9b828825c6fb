-- Made-up sizes that lead SQLite's planner to linear plans, whatever the file really holds. They
-- work together with the likelihoods in the views of series, and growth_test.cpp checks them.
--
-- - There are few runs, so a query that chooses runs starts from them.
-- - Samples have many blocks of one row each, which few agents match. So the planner follows a
--   block to its rows and agents at once, and does not join other tables in between.
-- - The other series have so many rows that indexing them pays only in a join, not for a filter.
DELETE FROM main.sqlite_stat1;
INSERT INTO main.sqlite_stat1 VALUES
  ('runs', NULL, '32'),
  ('_params', '_params', '256 8 1'),
  ('_ids', NULL, '2147483648 made-up'),
  ('_agent_blocks', '_agent_blocks', '2147483648 262144 262144 8192 4096 1'),
  ('_agent_blocks', '_agent_blocks_by_bucket', '2147483648 262144 262144 16384 4096 1 sz=99'),
  ('_blocks', '_blocks', '512 4 4 4 1'),
  ('_digests', '_digests', '1073741824 2097152 1'),
  ('_lives', '_lives_key', '134217728 134217728 524288 1'),
  ('_tasks', '_tasks_key', '134217728 134217728 524288 1'),
  ('_procedures', '_procedures_key', '134217728 134217728 524288 1');
