SELECT tick, agent, state FROM task_states WHERE run = ?
