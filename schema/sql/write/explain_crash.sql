UPDATE runs SET error = ? WHERE status = 'crashed' AND error IS NULL
