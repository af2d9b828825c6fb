SELECT id, status, error FROM runs ORDER BY id
