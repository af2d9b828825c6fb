-- One field from several tables of samples, which may overlap.
WITH every (tick, agent, unused, name, value) AS ({tables})
SELECT tick, agent, 0, '', max(value) FROM every GROUP BY tick, agent
