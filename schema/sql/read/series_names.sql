SELECT substr(name, 8) FROM sqlite_schema WHERE type = 'table' AND name GLOB '_ticks_*' ORDER BY name
