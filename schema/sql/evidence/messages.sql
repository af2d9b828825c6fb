SELECT sent, id, sender, '',
  '{"to":' || coalesce(receiver, 'null') || ',"subject":' || json_quote(subject)
    || ',"payload":' || payload || '}'
FROM messages WHERE run = ?1 AND tick >= ?2 AND sent BETWEEN ?2 AND ?3 ORDER BY sent, id
