SELECT {columns} FROM {series} WHERE run = ? AND tick = ?
