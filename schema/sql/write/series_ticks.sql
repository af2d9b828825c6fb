INSERT OR FAIL INTO {ticks} (run, tick, first_row, last_row)
SELECT ?, tick, start, stop - 1 FROM {batch}
