SELECT 'experiment', experiment FROM runs WHERE id = ?
