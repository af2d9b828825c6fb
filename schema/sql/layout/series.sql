-- A series is a view of rows by run and tick. Rows are only ever appended, which is the fastest
-- way to write SQLite, and they repeat neither run nor tick: a second table has those for each
-- range of rows, so selecting a tick takes two key look-ups.

CREATE TABLE IF NOT EXISTS {rows} (_row INTEGER PRIMARY KEY);

CREATE TABLE IF NOT EXISTS {ticks} (
  run       INTEGER NOT NULL,
  tick      INTEGER NOT NULL,
  first_row INTEGER NOT NULL,
  last_row  INTEGER NOT NULL,
  PRIMARY KEY (run, tick, first_row)
) WITHOUT ROWID;
