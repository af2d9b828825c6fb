SELECT type, name FROM agents WHERE run = ? AND agent = ?
