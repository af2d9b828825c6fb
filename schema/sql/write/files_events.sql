INSERT INTO files (run, path, digest, content) SELECT :run, * FROM {batch}
