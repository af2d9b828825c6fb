SELECT min(first_row), max(last_row), sum(last_row - first_row + 1)
FROM merging CROSS JOIN source.{ticks} ON run = old
