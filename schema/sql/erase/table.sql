DELETE FROM {table} WHERE run = {run}
