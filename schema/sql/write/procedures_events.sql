-- A procedure's first row is its start, and its second how it ended.
INSERT OR FAIL INTO procedures (run, procedure, parent, agent, name, started, ended, outcome, waiting_for)
SELECT :run, * FROM {batch} WHERE true
ON CONFLICT DO UPDATE
SET ended = excluded.ended, outcome = excluded.outcome, waiting_for = excluded.waiting_for
