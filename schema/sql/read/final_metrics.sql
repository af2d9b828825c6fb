SELECT name, value FROM metrics
WHERE run = ?1 AND tick = (SELECT max(tick) FROM _ticks_metrics WHERE run = ?1)
ORDER BY name
