-- OR FAIL spares SQLite a journal for the statement; any error ends the transaction anyway.
INSERT OR FAIL INTO {rows} ({columns}) SELECT * FROM {batch}
