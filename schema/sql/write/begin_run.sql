INSERT INTO runs (
  id, uuid, model, label, seed, status, started_at, lockstep_version, git_commit, git_dirty, build_id,
  compiler, compiler_flags, host, command_line, reproducible, replay_of, experiment)
VALUES (
  :id, :uuid, :model, nullif(:label, ''), :seed, 'running', strftime('%Y-%m-%dT%H:%M:%fZ'), :version,
  nullif(:commit, ''), iif(:commit = '', NULL, :dirty), nullif(:build_id, ''),
  :compiler, :flags, :host, :command_line, :reproducible, nullif(:replay_of, ''), :experiment)
