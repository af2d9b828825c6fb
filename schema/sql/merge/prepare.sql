-- The runs of one transaction, with their ids in both files.
CREATE TEMP TABLE merging (old INTEGER PRIMARY KEY, new INTEGER NOT NULL)
