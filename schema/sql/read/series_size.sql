SELECT coalesce(sum(last_row - first_row + 1), 0) FROM {ticks} WHERE run = ?
