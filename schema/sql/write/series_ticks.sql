INSERT INTO {ticks} (run, tick, first_row, last_row) VALUES (?, ?, ?, ?)
