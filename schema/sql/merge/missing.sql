SELECT id, status, coalesce(seconds, 0), uuid IN (SELECT uuid FROM main.runs)
FROM source.runs ORDER BY id
