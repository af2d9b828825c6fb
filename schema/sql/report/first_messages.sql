SELECT * FROM (
  SELECT sent, delivered, sender, receiver, subject, kind, fate, substr(payload, 1, 200), id
  FROM messages WHERE run = ? LIMIT 20000)
ORDER BY id
