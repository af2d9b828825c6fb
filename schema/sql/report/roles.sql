SELECT agent, group_concat(DISTINCT role) FROM _memberships WHERE run = ? GROUP BY agent
