SELECT born, agent, 0, '', type || coalesce(' ' || name, '') FROM agents
WHERE run = ?1 AND born BETWEEN ?2 AND ?3 ORDER BY born, agent
