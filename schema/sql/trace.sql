-- Events in Chrome's trace format, where a tick is a millisecond. Tasks, procedures and messages
-- are three processes, and an agent is a thread of each. What never ended lasts to the run's end.
WITH last (tick) AS (SELECT ticks FROM runs WHERE id = ?1),
processes (pid, name) AS (VALUES (1, 'tasks'), (2, 'procedures'), (3, 'messages')),
threads (pid, agent) AS (
  SELECT 1, agent FROM tasks WHERE run = ?1
  UNION SELECT 3, sender FROM messages WHERE run = ?1
  UNION SELECT 3, receiver FROM messages WHERE run = ?1 AND receiver NOT NULL)
SELECT json_object('ph', 'M', 'name', 'process_name', 'pid', pid, 'args', json_object('name', name))
FROM processes
UNION ALL
SELECT json_object('ph', 'M', 'name', 'thread_name', 'pid', pid, 'tid', t.agent * 4 + pid, 'args',
  json_object('name', iif(t.agent = 0, 'outside', coalesce(name, type || ' ' || t.agent, 'agent ' || t.agent))))
FROM threads AS t LEFT JOIN agents ON run = ?1 AND agents.agent = t.agent
UNION ALL
SELECT json_object('ph', 'X', 'name', skill, 'cat', 'task', 'pid', 1, 'tid', agent * 4 + 1,
  'ts', started * 1000, 'dur', (coalesce(finished, last.tick) - started) * 1000,
  'args', json_object('task', task, 'parent', parent, 'requested', requested, 'finished', finished))
FROM tasks, last WHERE run = ?1 AND started NOT NULL
UNION ALL
SELECT json_object('ph', phase, 'name', name, 'cat', 'procedure', 'pid', 2, 'tid', 2, 'id', procedure,
  'ts', iif(phase = 'b', started, coalesce(ended, last.tick)) * 1000,
  'args', json_object('agent', agent, 'parent', parent, 'outcome', outcome))
FROM procedures CROSS JOIN (SELECT 'b' AS phase UNION ALL SELECT 'e'), last WHERE run = ?1
UNION ALL
SELECT json_object('ph', 'X', 'name', subject, 'cat', kind, 'pid', 3, 'dur', 0,
  'tid', iif(arrives, receiver, sender) * 4 + 3, 'ts', iif(arrives, delivered, sent) * 1000,
  'bind_id', id, iif(arrives, 'flow_in', 'flow_out'), json('true'),
  'args', json_object('id', id, 'fate', fate, 'payload', payload))
FROM messages CROSS JOIN (SELECT 0 AS arrives UNION ALL SELECT 1)
WHERE run = ?1 AND (NOT arrives OR (delivered NOT NULL AND receiver NOT NULL))
