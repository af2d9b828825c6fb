ALTER TABLE main.{rows} ADD COLUMN {column} {type}
