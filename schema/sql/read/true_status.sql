-- Hides the table from one reading connection, to show it the crashes that no writer has marked.
CREATE TEMP VIEW runs AS SELECT {columns} FROM main.runs
