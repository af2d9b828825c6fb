SELECT run, name, value FROM final_metrics
