DELETE FROM runs WHERE id = {run};
DELETE FROM _contents WHERE digest NOT IN (SELECT digest FROM _files);
