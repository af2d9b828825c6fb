-- Moves the tables of format 1 that are not series. Columns that the user has added come along.

INSERT INTO _params (run, name, value{params}) SELECT run, name, value{params} FROM params;

INSERT INTO _lives (run, agent, type, name, born, died{agents})
SELECT run, agent, type, readable(name), born, died{agents} FROM agents;

INSERT INTO _lives (run, agent, group_name, role, joined, left_at)
SELECT run, agent, readable(group_name), readable(role), joined, left_at FROM _memberships
ORDER BY run, agent, joined, left_at IS NULL;

INSERT INTO _tasks (run, task, parent, agent, skill, requested, started, finished{tasks})
SELECT run, task, parent, agent, readable(skill), requested, started, finished{tasks} FROM tasks;

INSERT INTO _procedures
  (run, procedure, parent, agent, name, started, ended, outcome, waiting_for{procedures})
SELECT run, procedure, parent, agent, readable(name), started, ended, outcome,
  readable(waiting_for){procedures}
FROM procedures;

UPDATE runs SET error = readable(error) WHERE error != readable(error);
UPDATE _params SET value = readable(value) WHERE value != readable(value);
UPDATE final_metrics SET name = readable(name) WHERE name != readable(name);
UPDATE _files SET path = readable(path) WHERE path != readable(path);

-- Format 1 stored only the text of an error.
UPDATE runs SET error_kind = CASE
    WHEN status = 'crashed' THEN 'crash'
    WHEN error GLOB 'cannot store*' THEN 'storage'
    WHEN instr(error, 'set-up: ') IN (1, length('model ' || model || ', ') + 1) THEN 'set-up'
    WHEN instr(error, 'model ' || model || ', deadlock ') = 1 THEN 'deadlock'
    WHEN instr(error, 'model ' || model || ', inputs[') = 1 THEN 'input'
    WHEN replay_of NOT NULL AND instr(error, 'this program does not reproduce ') THEN 'divergence'
    WHEN instr(error, ': watcher ') THEN 'watcher'
    ELSE 'model' END
  WHERE error NOT NULL;

-- A statistic from before the end of a run, whose watcher has a last tick, was cut short by that.
INSERT INTO _measures
SELECT run, name, '', min(json_extract(w.value, '$.to'))
FROM runs CROSS JOIN json_each(experiment, '$.watchers') AS w
CROSS JOIN final_metrics ON run = runs.id
WHERE instr(experiment, '"to":') AND json_extract(w.value, '$.to') = tick AND tick < ticks
GROUP BY run, name;

DROP VIEW IF EXISTS memberships;
DROP VIEW IF EXISTS sweep_summary;
DROP VIEW IF EXISTS _counted_runs;
DROP TABLE _memberships;
DROP TABLE params;
DROP TABLE agents;
DROP TABLE tasks;
DROP TABLE procedures;
