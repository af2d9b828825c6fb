UPDATE runs
SET ticks = nullif(:tick, -1), fingerprint = nullif(:digest, ''),
    fingerprint_parts = nullif(:parts, ''), seconds = :seconds
WHERE id = :run
