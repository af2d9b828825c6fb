INSERT INTO merging VALUES (?, ?)
