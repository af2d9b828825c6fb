SELECT * FROM (
  SELECT 'agents', count(*) AS size FROM agents WHERE run = ?1
  UNION ALL SELECT 'memberships', count(*) FROM memberships WHERE run = ?1
  UNION ALL SELECT 'procedures', count(*) FROM procedures WHERE run = ?1
  UNION ALL SELECT 'tasks', count(*) FROM tasks WHERE run = ?1)
WHERE size > 0
