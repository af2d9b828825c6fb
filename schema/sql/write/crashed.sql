UPDATE runs SET status = 'crashed' WHERE id = ? AND status = 'running'
