SELECT coalesce(ticks, -1), coalesce(seconds, 0) FROM runs WHERE id = ? AND status != 'finished'
