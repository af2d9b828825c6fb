SELECT t.*{constants} FROM {table} AS t WHERE run = ?1 AND {condition}
