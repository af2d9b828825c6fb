-- Each row is a task as far as it has come, so the latest is the whole truth.
INSERT OR REPLACE INTO tasks (run, task, parent, agent, skill, requested, started, finished)
SELECT :run, * FROM {batch}
