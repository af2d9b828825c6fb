-- A tick that failed did not happen, so what it delivered was still pending when the run ended.
UPDATE _rows_messages SET fate = 'pending', delivered = NULL
WHERE kind != 'signal' AND _row IN (
  SELECT _row FROM _ticks_messages CROSS JOIN _rows_messages ON _row BETWEEN first_row AND last_row
  WHERE run = ? AND tick = ?)
