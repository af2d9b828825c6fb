-- The column may have been added by other runs.
SELECT 1 FROM {series} WHERE run = ?1 AND tick BETWEEN ?2 AND ?3 AND {column} NOT NULL LIMIT 1
