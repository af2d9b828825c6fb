-- Rows come by tick, and then in the order in which they were recorded.
SELECT tick, {keys}, {column} FROM {series} WHERE run = ?1 AND tick BETWEEN ?2 AND ?3
