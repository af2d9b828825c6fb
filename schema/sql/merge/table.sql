INSERT OR FAIL INTO main.{table} (run{columns})
SELECT merging.new{values} FROM merging CROSS JOIN source.{table} AS r ON r.run = merging.old
