SELECT tick, name, value FROM metrics WHERE run = ?
