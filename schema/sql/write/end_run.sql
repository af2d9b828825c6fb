UPDATE runs
SET status = :status, error = nullif(:error, ''), ended_at = strftime('%Y-%m-%dT%H:%M:%fZ')
WHERE id = :run
