SELECT tick, 0, 0, name, value FROM metrics
WHERE run = ?1 AND tick BETWEEN ?2 AND ?3 ORDER BY tick, name
