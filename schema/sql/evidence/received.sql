SELECT id, sender, subject, payload FROM messages
WHERE run = ?1 AND tick = ?2 AND receiver = ?3 AND fate = 'delivered'
