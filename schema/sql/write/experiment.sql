UPDATE runs SET experiment = ? WHERE id = ?
