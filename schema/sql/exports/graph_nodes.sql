WITH ends (agent) AS (
  SELECT sender FROM messages WHERE run = ?1
  UNION SELECT receiver FROM messages WHERE run = ?1 AND receiver NOT NULL
  UNION SELECT agent FROM agents WHERE run = ?1)
SELECT ends.agent, iif(ends.agent = 0, 'outside world', type), name
FROM ends LEFT JOIN agents ON run = ?1 AND agents.agent = ends.agent
