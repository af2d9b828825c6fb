INSERT OR IGNORE INTO main._contents
SELECT * FROM source._contents
WHERE digest IN (SELECT digest FROM merging CROSS JOIN source._files ON run = old)
