-- Those with the label, or all if it is empty.
SELECT id, seed, experiment FROM runs
WHERE status = 'finished' AND ?1 IN ('', label) ORDER BY id
