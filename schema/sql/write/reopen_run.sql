UPDATE runs
SET status = 'running', error = NULL, ended_at = NULL, command_line = command_line || '; ' || ?2
WHERE id = ?1
