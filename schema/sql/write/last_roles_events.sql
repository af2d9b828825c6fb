-- A dead agent never takes the role again, so its spell keeps its key, which is twice as fast.
INSERT OR FAIL INTO _memberships (run, agent, group_name, role, spell, joined)
SELECT :run, agent, group_name, role, 0, at FROM {batch} WHERE true
ON CONFLICT DO UPDATE SET left_at = excluded.joined
