-- A run's kept digests in order, and its fingerprint where that is not among them.
SELECT tick, digest, parts FROM fingerprints WHERE run = ?1
UNION ALL
SELECT ticks, fingerprint, fingerprint_parts FROM runs
WHERE id = ?1 AND fingerprint IS NOT NULL
  AND NOT EXISTS (SELECT * FROM _ticks_fingerprints WHERE run = ?1 AND tick = runs.ticks)
ORDER BY 1
