SELECT died, agent, 0, '', 'dies' FROM agents
WHERE run = ?1 AND died BETWEEN ?2 AND ?3 ORDER BY died, agent
