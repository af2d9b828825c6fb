-- The runs of sweeps that have come to their own end, and not to that of their storage.
SELECT digest, status, build_id FROM sweep_runs CROSS JOIN runs ON id = run
WHERE status = 'finished' OR (status = 'failed' AND error NOT LIKE 'cannot store%') ORDER BY run
