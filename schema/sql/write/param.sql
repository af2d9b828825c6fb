INSERT INTO params (run, name, value) VALUES (?, ?, ?)
