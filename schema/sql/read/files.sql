SELECT path, digest FROM _files WHERE run = ?
