SELECT id FROM main.runs WHERE status = 'running'
