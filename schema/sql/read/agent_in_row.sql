SELECT agent FROM {rows} WHERE _row = ?
