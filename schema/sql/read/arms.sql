SELECT arm, run FROM _counted_runs WHERE ?1 IN ('', label) ORDER BY run
