INSERT INTO sweep_runs (run, arm, replicate, digest) VALUES (?, ?, ?, ?)
