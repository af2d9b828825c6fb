-- SQLite's names ignore case, so this finds the spelling that is in use.
SELECT name FROM main.sqlite_schema WHERE name = ? COLLATE NOCASE
