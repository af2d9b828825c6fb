SELECT content FROM files WHERE run = ? AND path = ?
