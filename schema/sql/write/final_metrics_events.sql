INSERT OR REPLACE INTO final_metrics (run, name, tick, value) SELECT :run, * FROM {batch}
