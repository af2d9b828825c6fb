-- A run that did not finish has no final metrics, and gives those of its last tick that has any.
SELECT name, value FROM final_metrics WHERE run = ?1
UNION ALL
SELECT name, value FROM metrics
WHERE run = ?1 AND tick = (SELECT max(tick) FROM _ticks_metrics WHERE run = ?1)
  AND NOT EXISTS (SELECT * FROM final_metrics WHERE run = ?1)
ORDER BY 1
