-- The ticks of a series, with their numbers of rows.
SELECT tick, sum(last_row - first_row + 1) FROM {ticks} WHERE run = ? GROUP BY tick
