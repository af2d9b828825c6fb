-- A row opens a spell in a role, or closes the one that is open.
INSERT OR FAIL INTO _memberships (run, agent, group_name, role, spell, joined)
SELECT :run, agent, group_name, role, 0, at FROM {batch} WHERE true
ON CONFLICT DO UPDATE SET left_at = excluded.joined, spell = 1 + (
  SELECT max(spell) FROM _memberships AS past
  WHERE (past.run, past.agent, past.group_name, past.role)
      = (excluded.run, excluded.agent, excluded.group_name, excluded.role))
