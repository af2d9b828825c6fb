-- An agent's first row is its birth, and its second its death.
INSERT OR FAIL INTO agents (run, agent, type, name, born)
SELECT :run, agent, type, nullif(name, ''), at FROM {batch} WHERE true
ON CONFLICT DO UPDATE SET died = excluded.born
