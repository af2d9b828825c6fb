SELECT name, value FROM metrics WHERE run = ? AND tick = ? ORDER BY name
