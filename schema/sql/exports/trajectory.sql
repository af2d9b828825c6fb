-- A sample's rows ascend by agent, so each range of them can be searched without an index.
SELECT t.run AS run, t.tick AS tick{columns}{constants} FROM {ticks} AS t
CROSS JOIN {rows} AS r ON r._row = _row_of_agent(?3, t.first_row, t.last_row, ?2)
WHERE t.run = ?1
