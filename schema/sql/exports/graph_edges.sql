SELECT sender, receiver, subject, count(*), min(sent), max(sent) FROM messages
WHERE run = ?1 AND receiver NOT NULL GROUP BY sender, receiver, subject
