-- For runs whose rows lie together, with no others between them.
INSERT OR FAIL INTO main.{ticks} (run, tick, first_row, last_row)
SELECT new, tick, first_row + shift, last_row + shift
FROM (SELECT coalesce(max(_row), 0) + 1 - {first} AS shift FROM main.{rows})
CROSS JOIN merging CROSS JOIN source.{ticks} ON run = old;

INSERT OR FAIL INTO main.{rows} ({columns})
SELECT {columns} FROM source.{rows} WHERE _row BETWEEN {first} AND {last};
