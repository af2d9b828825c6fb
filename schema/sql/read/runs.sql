SELECT id, model, label, seed, status, ticks, fingerprint, started_at, round(seconds, 3) AS seconds
FROM runs ORDER BY id
