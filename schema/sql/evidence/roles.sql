SELECT joined, agent, 0, role || ' in ' || group_name, 'takes it' FROM memberships
WHERE run = ?1 AND joined BETWEEN ?2 AND ?3
UNION ALL
SELECT left_at, agent, 1, role || ' in ' || group_name, 'leaves it' FROM memberships
WHERE run = ?1 AND left_at BETWEEN ?2 AND ?3
ORDER BY 1, 2, 3, 4
