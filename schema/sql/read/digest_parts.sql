SELECT parts FROM fingerprints WHERE run = ?1 AND tick = ?2
UNION ALL
SELECT fingerprint_parts FROM runs WHERE id = ?1 AND ticks = ?2
