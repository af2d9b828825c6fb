SELECT 'seed', seed FROM runs WHERE id = ?1
UNION ALL
SELECT iif(name = 'seed', 'param_seed', name), value FROM params WHERE run = ?1
