SELECT tick FROM {ticks} WHERE run = ? AND tick >= ? ORDER BY tick LIMIT 1
