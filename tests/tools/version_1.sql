-- A small file of format version 1: one run of factorial, and a sweep of two runs of ants.
PRAGMA application_id = 1282102132;
PRAGMA user_version = 1;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE runs (
  id                INTEGER PRIMARY KEY AUTOINCREMENT,  -- never reused
  uuid              TEXT NOT NULL UNIQUE,               -- the same in every copy of the run
  model             TEXT NOT NULL,
  label             TEXT,
  seed              INTEGER NOT NULL,
  status            TEXT NOT NULL
                    CHECK (status IN ('running', 'finished', 'failed', 'interrupted', 'crashed')),
  ticks             INTEGER,        -- the last tick that is whole on disk; NULL if not even tick 0 is
  fingerprint       TEXT,           -- the digest at that tick
  fingerprint_parts TEXT,           -- its parts, as a JSON object
  error             TEXT,
  started_at        TEXT NOT NULL,  -- UTC, ISO 8601
  ended_at          TEXT,
  seconds           REAL,           -- from the model's set-up to the last commit
  lockstep_version  TEXT NOT NULL,
  git_commit        TEXT,           -- of the model's source; NULL outside a repository
  git_dirty         INTEGER,
  build_id          TEXT,
  compiler          TEXT NOT NULL,
  compiler_flags    TEXT NOT NULL,
  host              TEXT NOT NULL,
  command_line      TEXT NOT NULL,
  reproducible      INTEGER NOT NULL,  -- 0 under the real-time clock
  replay_of         TEXT,           -- the uuid of the run that this one replays
  experiment        TEXT NOT NULL   -- an experiment file with every default filled in
);
INSERT INTO runs VALUES(1,'3fbbd01a-4c51-44ba-bd74-fd679f5408cb','factorial',NULL,1,'finished',6,'1ca45c7c9ba9bcd4','{"Multiplier.products":"2086c65c91eee243","event:births":"bb724e6f105c7b2f","event:metrics":"0118275a9a6f467e","event:roles":"864ca181d657e255","event:task_states":"18ffdb1caf261032","message:answer":"b45d554aee2c156e","message:request":"35d20a48bfea7c7e"}',NULL,'2027-01-02T12:16:51.511Z','2027-01-02T12:16:51.513Z',0.015581684999999999632,'0.1.0',NULL,NULL,'6bb7c02860d005928f66ecfcc081c00af8d6633d','GNU 12.2.0','','example','lockstep',1,NULL,'{"model":"factorial","seed":1,"params":{"n":3,"multipliers":1,"strategy":"serial"},"fingerprint_every":1,"watchers":[{"type":"messages","subjects":[],"group":"","role":"","sender_role":"","receiver_role":"","every":1,"from":0},{"type":"population","every":1,"from":0},{"type":"tasks","every":1,"from":0}]}');
INSERT INTO runs VALUES(2,'35963034-d0eb-4e23-86c6-9e4adc4d9ba0','ants','pair',1,'finished',2,'648e01ca83b5455f','{"Ant.x":"a96015ea33f97d71","Ant.y":"12bced6be7fb4e3d","event:births":"297d22cbd2ccfffa","event:roles":"cac92670f6a62888"}',NULL,'2027-01-02T12:16:51.532Z','2027-01-02T12:16:51.537Z',0.0040033009999999999081,'0.1.0',NULL,NULL,'6bb7c02860d005928f66ecfcc081c00af8d6633d','GNU 12.2.0','','example','lockstep',1,NULL,'{"model":"ants","label":"pair","seed":1,"ticks":2,"params":{"ants":2},"fingerprint_every":1,"watchers":[{"type":"samples","group":"","role":"","fields":["x","y"],"name":"positions","subset":null,"every":1,"from":0},{"type":"stats","group":"","role":"","fields":["x","y"],"name":"","quantiles":[],"by":"","environment":"","every":1,"from":0},{"type":"population","every":1,"from":0}]}');
INSERT INTO runs VALUES(3,'0be8c9bb-06b7-477f-a999-00f19e28f61f','ants','pair',550508117914380,'finished',2,'5e4038c0b25d46be','{"Ant.x":"0a4c2e3087d13bec","Ant.y":"c101f9d14ecb25ee","event:births":"297d22cbd2ccfffa","event:roles":"cac92670f6a62888"}',NULL,'2027-01-02T12:16:51.529Z','2027-01-02T12:16:51.537Z',0.0063961879999999997001,'0.1.0',NULL,NULL,'6bb7c02860d005928f66ecfcc081c00af8d6633d','GNU 12.2.0','','example','lockstep',1,NULL,'{"model":"ants","label":"pair","seed":550508117914380,"ticks":2,"params":{"ants":2},"fingerprint_every":1,"watchers":[{"type":"samples","group":"","role":"","fields":["x","y"],"name":"positions","subset":null,"every":1,"from":0},{"type":"stats","group":"","role":"","fields":["x","y"],"name":"","quantiles":[],"by":"","environment":"","every":1,"from":0},{"type":"population","every":1,"from":0}]}');
CREATE TABLE params (
  run   INTEGER NOT NULL,
  name  TEXT NOT NULL,
  value,  -- with its own type; a boolean is 0 or 1, and a list or object is JSON text
  PRIMARY KEY (run, name)
) WITHOUT ROWID;
INSERT INTO params VALUES(1,'multipliers',1);
INSERT INTO params VALUES(1,'n',3);
INSERT INTO params VALUES(1,'strategy','serial');
INSERT INTO params VALUES(2,'ants',2);
INSERT INTO params VALUES(3,'ants',2);
CREATE TABLE final_metrics (  -- the last value of each metric of a finished run
  run   INTEGER NOT NULL,
  name  TEXT NOT NULL,
  tick  INTEGER NOT NULL,
  value,
  PRIMARY KEY (run, name)
) WITHOUT ROWID;
INSERT INTO final_metrics VALUES(1,'result',4,6);
INSERT INTO final_metrics VALUES(1,'tasks.pending',6,0);
INSERT INTO final_metrics VALUES(2,'ant.count',2,2);
INSERT INTO final_metrics VALUES(2,'ant.x.max',2,0.12008095059502643664);
INSERT INTO final_metrics VALUES(2,'ant.x.mean',2,0.10251591114637703672);
INSERT INTO final_metrics VALUES(2,'ant.x.min',2,0.084950871697727636799);
INSERT INTO final_metrics VALUES(2,'ant.x.sd',2,0.024840717011898411081);
INSERT INTO final_metrics VALUES(2,'ant.x.sum',2,0.20503182229275407344);
INSERT INTO final_metrics VALUES(2,'ant.y.max',2,0.77797414829223443533);
INSERT INTO final_metrics VALUES(2,'ant.y.mean',2,0.41179009825709744774);
INSERT INTO final_metrics VALUES(2,'ant.y.min',2,0.045606048221960460153);
INSERT INTO final_metrics VALUES(2,'ant.y.sd',2,0.51786244988439877889);
INSERT INTO final_metrics VALUES(2,'ant.y.sum',2,0.82358019651419489548);
INSERT INTO final_metrics VALUES(3,'ant.count',2,2);
INSERT INTO final_metrics VALUES(3,'ant.x.max',2,-0.41574136949544171493);
INSERT INTO final_metrics VALUES(3,'ant.x.mean',2,-0.46896170727440855685);
INSERT INTO final_metrics VALUES(3,'ant.x.min',2,-0.52218204505337539877);
INSERT INTO final_metrics VALUES(3,'ant.x.sd',2,0.075264923481092108059);
INSERT INTO final_metrics VALUES(3,'ant.x.sum',2,-0.93792341454881711371);
INSERT INTO final_metrics VALUES(3,'ant.y.max',2,0.3732574388188780734);
INSERT INTO final_metrics VALUES(3,'ant.y.mean',2,-0.16257154301842313692);
INSERT INTO final_metrics VALUES(3,'ant.y.min',2,-0.69840052485572434726);
INSERT INTO final_metrics VALUES(3,'ant.y.sd',2,0.75777661322687817069);
INSERT INTO final_metrics VALUES(3,'ant.y.sum',2,-0.32514308603684627385);
CREATE TABLE sweep_runs (
  run       INTEGER PRIMARY KEY,
  arm       TEXT NOT NULL,     -- the same for runs that differ in seed and watchers alone
  replicate INTEGER NOT NULL,  -- from 1
  digest    TEXT NOT NULL      -- of the experiment and its files; tells a sweep what is done
);
INSERT INTO sweep_runs VALUES(2,'813d1abff20837c3',1,'2c54f21ff2b2f91a');
INSERT INTO sweep_runs VALUES(3,'813d1abff20837c3',2,'b02ddfb8185894f4');
CREATE TABLE _contents (
  digest  TEXT PRIMARY KEY,  -- XXH3 of the content
  content BLOB NOT NULL
);
CREATE TABLE _files (
  run    INTEGER NOT NULL,
  path   TEXT NOT NULL,  -- as the model spelled it
  digest TEXT NOT NULL,
  PRIMARY KEY (run, path)
) WITHOUT ROWID;
CREATE TABLE agents (
  run   INTEGER NOT NULL,
  agent INTEGER NOT NULL,
  type  TEXT NOT NULL,
  name  TEXT,
  born  INTEGER NOT NULL,
  died  INTEGER,
  PRIMARY KEY (run, agent)
) WITHOUT ROWID;
INSERT INTO agents VALUES(1,1,'Calculator','calculator',0,NULL);
INSERT INTO agents VALUES(1,2,'Multiplier','multiplier-1',0,NULL);
INSERT INTO agents VALUES(2,1,'Ant',NULL,0,NULL);
INSERT INTO agents VALUES(2,2,'Ant',NULL,0,NULL);
INSERT INTO agents VALUES(3,1,'Ant',NULL,0,NULL);
INSERT INTO agents VALUES(3,2,'Ant',NULL,0,NULL);
CREATE TABLE _memberships (
  run        INTEGER NOT NULL,
  agent      INTEGER NOT NULL,
  group_name TEXT NOT NULL,
  role       TEXT NOT NULL,
  spell      INTEGER NOT NULL,  -- 0 while the role is held; then 1 for the first time, and so on
  joined     INTEGER NOT NULL,
  left_at    INTEGER,
  PRIMARY KEY (run, agent, group_name, role, spell)
) WITHOUT ROWID;
INSERT INTO _memberships VALUES(1,1,'arithmetic','calculator',0,0,NULL);
INSERT INTO _memberships VALUES(1,2,'arithmetic','multiplier',0,0,NULL);
INSERT INTO _memberships VALUES(2,1,'mysimu','ant',0,0,NULL);
INSERT INTO _memberships VALUES(2,2,'mysimu','ant',0,0,NULL);
INSERT INTO _memberships VALUES(3,1,'mysimu','ant',0,0,NULL);
INSERT INTO _memberships VALUES(3,2,'mysimu','ant',0,0,NULL);
CREATE TABLE tasks (
  run       INTEGER NOT NULL,
  task      INTEGER NOT NULL,  -- its request's id in messages
  parent    INTEGER,           -- the task that it is a subtask of
  agent     INTEGER NOT NULL,
  skill     TEXT NOT NULL,
  requested INTEGER NOT NULL,  -- the request reached the agent
  started   INTEGER,           -- the agent took it
  finished  INTEGER,           -- the answer left
  PRIMARY KEY (run, task)
) WITHOUT ROWID;
INSERT INTO tasks VALUES(1,1,NULL,1,'factorial',0,0,5);
INSERT INTO tasks VALUES(1,2,1,2,'multiply',1,1,2);
INSERT INTO tasks VALUES(1,4,1,2,'multiply',3,3,4);
CREATE TABLE procedures (
  run         INTEGER NOT NULL,
  procedure   INTEGER NOT NULL,
  parent      INTEGER,  -- the procedure that called or started it
  agent       INTEGER,
  name        TEXT,
  started     INTEGER,
  ended       INTEGER,
  outcome     TEXT,     -- 'returned', 'failed', 'cancelled' or 'waiting'; NULL if the run broke off
  waiting_for TEXT,     -- when the run ended, unless it was waiting for other procedures
  PRIMARY KEY (run, procedure)
) WITHOUT ROWID;
CREATE TABLE _rows_metrics (
  _row  INTEGER PRIMARY KEY,
  name  TEXT,
  value  -- an integer or a real
);
INSERT INTO _rows_metrics VALUES(1,'tasks.pending',0);
INSERT INTO _rows_metrics VALUES(2,'tasks.pending',1);
INSERT INTO _rows_metrics VALUES(3,'tasks.pending',1);
INSERT INTO _rows_metrics VALUES(4,'tasks.pending',1);
INSERT INTO _rows_metrics VALUES(5,'tasks.pending',1);
INSERT INTO _rows_metrics VALUES(6,'tasks.pending',0);
INSERT INTO _rows_metrics VALUES(7,'result',6);
INSERT INTO _rows_metrics VALUES(8,'tasks.pending',0);
INSERT INTO _rows_metrics VALUES(9,'ant.count',2);
INSERT INTO _rows_metrics VALUES(10,'ant.count',2);
INSERT INTO _rows_metrics VALUES(11,'ant.count',2);
INSERT INTO _rows_metrics VALUES(12,'ant.x.min',0.0);
INSERT INTO _rows_metrics VALUES(13,'ant.x.max',0.0);
INSERT INTO _rows_metrics VALUES(14,'ant.x.mean',0.0);
INSERT INTO _rows_metrics VALUES(15,'ant.x.sd',0.0);
INSERT INTO _rows_metrics VALUES(16,'ant.x.sum',0.0);
INSERT INTO _rows_metrics VALUES(17,'ant.y.min',0.0);
INSERT INTO _rows_metrics VALUES(18,'ant.y.max',0.0);
INSERT INTO _rows_metrics VALUES(19,'ant.y.mean',0.0);
INSERT INTO _rows_metrics VALUES(20,'ant.y.sd',0.0);
INSERT INTO _rows_metrics VALUES(21,'ant.y.sum',0.0);
INSERT INTO _rows_metrics VALUES(22,'ant.x.min',0.12054310671435586321);
INSERT INTO _rows_metrics VALUES(23,'ant.x.max',0.1935121390102292338);
INSERT INTO _rows_metrics VALUES(24,'ant.x.mean',0.15702762286229254851);
INSERT INTO _rows_metrics VALUES(25,'ant.x.sd',0.051596897553032254613);
INSERT INTO _rows_metrics VALUES(26,'ant.x.sum',0.31405524572458509702);
INSERT INTO _rows_metrics VALUES(27,'ant.y.min',-0.0095458121625731084947);
INSERT INTO _rows_metrics VALUES(28,'ant.y.max',0.47176683985523126807);
INSERT INTO _rows_metrics VALUES(29,'ant.y.mean',0.23111051384632907979);
INSERT INTO _rows_metrics VALUES(30,'ant.y.sd',0.34033944011267047713);
INSERT INTO _rows_metrics VALUES(31,'ant.y.sum',0.46222102769265815958);
INSERT INTO _rows_metrics VALUES(32,'ant.x.min',0.084950871697727636799);
INSERT INTO _rows_metrics VALUES(33,'ant.x.max',0.12008095059502643664);
INSERT INTO _rows_metrics VALUES(34,'ant.x.mean',0.10251591114637703672);
INSERT INTO _rows_metrics VALUES(35,'ant.x.sd',0.024840717011898411081);
INSERT INTO _rows_metrics VALUES(36,'ant.x.sum',0.20503182229275407344);
INSERT INTO _rows_metrics VALUES(37,'ant.y.min',0.045606048221960460153);
INSERT INTO _rows_metrics VALUES(38,'ant.y.max',0.77797414829223443533);
INSERT INTO _rows_metrics VALUES(39,'ant.y.mean',0.41179009825709744774);
INSERT INTO _rows_metrics VALUES(40,'ant.y.sd',0.51786244988439877889);
INSERT INTO _rows_metrics VALUES(41,'ant.y.sum',0.82358019651419489548);
INSERT INTO _rows_metrics VALUES(42,'ant.count',2);
INSERT INTO _rows_metrics VALUES(43,'ant.count',2);
INSERT INTO _rows_metrics VALUES(44,'ant.count',2);
INSERT INTO _rows_metrics VALUES(45,'ant.x.min',0.0);
INSERT INTO _rows_metrics VALUES(46,'ant.x.max',0.0);
INSERT INTO _rows_metrics VALUES(47,'ant.x.mean',0.0);
INSERT INTO _rows_metrics VALUES(48,'ant.x.sd',0.0);
INSERT INTO _rows_metrics VALUES(49,'ant.x.sum',0.0);
INSERT INTO _rows_metrics VALUES(50,'ant.y.min',0.0);
INSERT INTO _rows_metrics VALUES(51,'ant.y.max',0.0);
INSERT INTO _rows_metrics VALUES(52,'ant.y.mean',0.0);
INSERT INTO _rows_metrics VALUES(53,'ant.y.sd',0.0);
INSERT INTO _rows_metrics VALUES(54,'ant.y.sum',0.0);
INSERT INTO _rows_metrics VALUES(55,'ant.x.min',-0.45352723075886625103);
INSERT INTO _rows_metrics VALUES(56,'ant.x.max',-0.12071296266336339897);
INSERT INTO _rows_metrics VALUES(57,'ant.x.mean',-0.287120096711114825);
INSERT INTO _rows_metrics VALUES(58,'ant.x.sd',0.23533522584596769378);
INSERT INTO _rows_metrics VALUES(59,'ant.x.sum',-0.57424019342222965001);
INSERT INTO _rows_metrics VALUES(60,'ant.y.min',-0.28590719404080977561);
INSERT INTO _rows_metrics VALUES(61,'ant.y.max',0.29714132347291277724);
INSERT INTO _rows_metrics VALUES(62,'ant.y.mean',0.0056170647160515008167);
INSERT INTO _rows_metrics VALUES(63,'ant.y.sd',0.41227756049471675492);
INSERT INTO _rows_metrics VALUES(64,'ant.y.sum',0.011234129432103001633);
INSERT INTO _rows_metrics VALUES(65,'ant.x.min',-0.52218204505337539877);
INSERT INTO _rows_metrics VALUES(66,'ant.x.max',-0.41574136949544171493);
INSERT INTO _rows_metrics VALUES(67,'ant.x.mean',-0.46896170727440855685);
INSERT INTO _rows_metrics VALUES(68,'ant.x.sd',0.075264923481092108059);
INSERT INTO _rows_metrics VALUES(69,'ant.x.sum',-0.93792341454881711371);
INSERT INTO _rows_metrics VALUES(70,'ant.y.min',-0.69840052485572434726);
INSERT INTO _rows_metrics VALUES(71,'ant.y.max',0.3732574388188780734);
INSERT INTO _rows_metrics VALUES(72,'ant.y.mean',-0.16257154301842313692);
INSERT INTO _rows_metrics VALUES(73,'ant.y.sd',0.75777661322687817069);
INSERT INTO _rows_metrics VALUES(74,'ant.y.sum',-0.32514308603684627385);
CREATE TABLE _rows_messages (  -- the tick of a row is when its fate was settled
  _row      INTEGER PRIMARY KEY,
  id        INTEGER,
  sent      INTEGER,
  delivered INTEGER,  -- NULL unless the fate is 'delivered'
  sender    INTEGER,
  receiver  INTEGER,  -- NULL for a signal without receivers
  kind      TEXT,
  subject   TEXT,
  reply_to  INTEGER,
  fate      TEXT,     -- 'delivered', 'dropped' or 'pending'
  payload   TEXT      -- JSON
);
INSERT INTO _rows_messages VALUES(1,1,0,0,0,1,'request','factorial',NULL,'delivered','3');
INSERT INTO _rows_messages VALUES(2,2,0,1,1,2,'request','multiply',NULL,'delivered','{"a":1,"b":2}');
INSERT INTO _rows_messages VALUES(3,3,1,2,2,1,'answer','multiply',2,'delivered','2');
INSERT INTO _rows_messages VALUES(4,4,2,3,1,2,'request','multiply',NULL,'delivered','{"a":2,"b":3}');
INSERT INTO _rows_messages VALUES(5,5,3,4,2,1,'answer','multiply',4,'delivered','6');
INSERT INTO _rows_messages VALUES(6,6,4,5,1,0,'answer','factorial',1,'delivered','6');
CREATE TABLE _rows_task_states (  -- a row for each change; an agent starts idle
  _row  INTEGER PRIMARY KEY,
  agent INTEGER,
  state TEXT  -- 'idle', 'waiting-for-answer' or 'busy'
);
INSERT INTO _rows_task_states VALUES(1,1,'waiting-for-answer');
INSERT INTO _rows_task_states VALUES(2,2,'busy');
INSERT INTO _rows_task_states VALUES(3,2,'idle');
INSERT INTO _rows_task_states VALUES(4,2,'busy');
INSERT INTO _rows_task_states VALUES(5,1,'busy');
INSERT INTO _rows_task_states VALUES(6,2,'idle');
INSERT INTO _rows_task_states VALUES(7,1,'idle');
CREATE TABLE _rows_fingerprints (
  _row   INTEGER PRIMARY KEY,
  digest TEXT,
  parts  TEXT  -- a JSON object
);
INSERT INTO _rows_fingerprints VALUES(1,'ac7d8a6665d52fe3','{"Multiplier.products":"c77b3abb6f87acd9","event:births":"bb724e6f105c7b2f","event:roles":"864ca181d657e255","message:request":"cf131921e65de8e1"}');
INSERT INTO _rows_fingerprints VALUES(2,'d4e8258cb99569ba','{"Multiplier.products":"c77b3abb6f87acd9","event:births":"bb724e6f105c7b2f","event:roles":"864ca181d657e255","event:task_states":"1136f540c31eede4","message:request":"0fd33e0cd92d0557"}');
INSERT INTO _rows_fingerprints VALUES(3,'21d5fb2ef3c60ad4','{"Multiplier.products":"2fbc593564db792e","event:births":"bb724e6f105c7b2f","event:roles":"864ca181d657e255","event:task_states":"e86ccf83a81092d5","message:answer":"22ba58b46e3deeeb","message:request":"0fd33e0cd92d0557"}');
INSERT INTO _rows_fingerprints VALUES(4,'50fa9bc28d457074','{"Multiplier.products":"2fbc593564db792e","event:births":"bb724e6f105c7b2f","event:roles":"864ca181d657e255","event:task_states":"b49235b390f4f156","message:answer":"22ba58b46e3deeeb","message:request":"35d20a48bfea7c7e"}');
INSERT INTO _rows_fingerprints VALUES(5,'605733345a788f68','{"Multiplier.products":"2086c65c91eee243","event:births":"bb724e6f105c7b2f","event:roles":"864ca181d657e255","event:task_states":"39557af83e197a66","message:answer":"2e1c3ff24be8a159","message:request":"35d20a48bfea7c7e"}');
INSERT INTO _rows_fingerprints VALUES(6,'2f5ca353b2bdf8e2','{"Multiplier.products":"2086c65c91eee243","event:births":"bb724e6f105c7b2f","event:metrics":"0118275a9a6f467e","event:roles":"864ca181d657e255","event:task_states":"239bb968dfce005b","message:answer":"b45d554aee2c156e","message:request":"35d20a48bfea7c7e"}');
INSERT INTO _rows_fingerprints VALUES(7,'1ca45c7c9ba9bcd4','{"Multiplier.products":"2086c65c91eee243","event:births":"bb724e6f105c7b2f","event:metrics":"0118275a9a6f467e","event:roles":"864ca181d657e255","event:task_states":"18ffdb1caf261032","message:answer":"b45d554aee2c156e","message:request":"35d20a48bfea7c7e"}');
INSERT INTO _rows_fingerprints VALUES(8,'11b5b20ef5ed7d1d','{"Ant.x":"d0a66a65c7528968","Ant.y":"d0a66a65c7528968","event:births":"297d22cbd2ccfffa","event:roles":"cac92670f6a62888"}');
INSERT INTO _rows_fingerprints VALUES(9,'6843e5e0d9015c53','{"Ant.x":"a179678dfb585ab5","Ant.y":"7d0af46a3baab50b","event:births":"297d22cbd2ccfffa","event:roles":"cac92670f6a62888"}');
INSERT INTO _rows_fingerprints VALUES(10,'648e01ca83b5455f','{"Ant.x":"a96015ea33f97d71","Ant.y":"12bced6be7fb4e3d","event:births":"297d22cbd2ccfffa","event:roles":"cac92670f6a62888"}');
INSERT INTO _rows_fingerprints VALUES(11,'11b5b20ef5ed7d1d','{"Ant.x":"d0a66a65c7528968","Ant.y":"d0a66a65c7528968","event:births":"297d22cbd2ccfffa","event:roles":"cac92670f6a62888"}');
INSERT INTO _rows_fingerprints VALUES(12,'3c0efc3d3554b5d8','{"Ant.x":"59829b5917ef48af","Ant.y":"776c2a326a132d52","event:births":"297d22cbd2ccfffa","event:roles":"cac92670f6a62888"}');
INSERT INTO _rows_fingerprints VALUES(13,'5e4038c0b25d46be','{"Ant.x":"0a4c2e3087d13bec","Ant.y":"c101f9d14ecb25ee","event:births":"297d22cbd2ccfffa","event:roles":"cac92670f6a62888"}');
CREATE TABLE IF NOT EXISTS "_ticks_fingerprints" (
  run       INTEGER NOT NULL,
  tick      INTEGER NOT NULL,
  first_row INTEGER NOT NULL,
  last_row  INTEGER NOT NULL,
  PRIMARY KEY (run, tick, first_row)
) WITHOUT ROWID;
INSERT INTO _ticks_fingerprints VALUES(1,0,1,1);
INSERT INTO _ticks_fingerprints VALUES(1,1,2,2);
INSERT INTO _ticks_fingerprints VALUES(1,2,3,3);
INSERT INTO _ticks_fingerprints VALUES(1,3,4,4);
INSERT INTO _ticks_fingerprints VALUES(1,4,5,5);
INSERT INTO _ticks_fingerprints VALUES(1,5,6,6);
INSERT INTO _ticks_fingerprints VALUES(1,6,7,7);
INSERT INTO _ticks_fingerprints VALUES(2,0,8,8);
INSERT INTO _ticks_fingerprints VALUES(2,1,9,9);
INSERT INTO _ticks_fingerprints VALUES(2,2,10,10);
INSERT INTO _ticks_fingerprints VALUES(3,0,11,11);
INSERT INTO _ticks_fingerprints VALUES(3,1,12,12);
INSERT INTO _ticks_fingerprints VALUES(3,2,13,13);
CREATE TABLE IF NOT EXISTS "_ticks_messages" (
  run       INTEGER NOT NULL,
  tick      INTEGER NOT NULL,
  first_row INTEGER NOT NULL,
  last_row  INTEGER NOT NULL,
  PRIMARY KEY (run, tick, first_row)
) WITHOUT ROWID;
INSERT INTO _ticks_messages VALUES(1,0,1,1);
INSERT INTO _ticks_messages VALUES(1,1,2,2);
INSERT INTO _ticks_messages VALUES(1,2,3,3);
INSERT INTO _ticks_messages VALUES(1,3,4,4);
INSERT INTO _ticks_messages VALUES(1,4,5,5);
INSERT INTO _ticks_messages VALUES(1,5,6,6);
CREATE TABLE IF NOT EXISTS "_ticks_metrics" (
  run       INTEGER NOT NULL,
  tick      INTEGER NOT NULL,
  first_row INTEGER NOT NULL,
  last_row  INTEGER NOT NULL,
  PRIMARY KEY (run, tick, first_row)
) WITHOUT ROWID;
INSERT INTO _ticks_metrics VALUES(1,0,1,1);
INSERT INTO _ticks_metrics VALUES(1,1,2,2);
INSERT INTO _ticks_metrics VALUES(1,2,3,3);
INSERT INTO _ticks_metrics VALUES(1,3,4,4);
INSERT INTO _ticks_metrics VALUES(1,4,5,5);
INSERT INTO _ticks_metrics VALUES(1,4,7,7);
INSERT INTO _ticks_metrics VALUES(1,5,6,6);
INSERT INTO _ticks_metrics VALUES(1,6,8,8);
INSERT INTO _ticks_metrics VALUES(2,0,9,9);
INSERT INTO _ticks_metrics VALUES(2,0,12,21);
INSERT INTO _ticks_metrics VALUES(2,1,10,10);
INSERT INTO _ticks_metrics VALUES(2,1,22,31);
INSERT INTO _ticks_metrics VALUES(2,2,11,11);
INSERT INTO _ticks_metrics VALUES(2,2,32,41);
INSERT INTO _ticks_metrics VALUES(3,0,42,42);
INSERT INTO _ticks_metrics VALUES(3,0,45,54);
INSERT INTO _ticks_metrics VALUES(3,1,43,43);
INSERT INTO _ticks_metrics VALUES(3,1,55,64);
INSERT INTO _ticks_metrics VALUES(3,2,44,44);
INSERT INTO _ticks_metrics VALUES(3,2,65,74);
CREATE TABLE IF NOT EXISTS "_ticks_task_states" (
  run       INTEGER NOT NULL,
  tick      INTEGER NOT NULL,
  first_row INTEGER NOT NULL,
  last_row  INTEGER NOT NULL,
  PRIMARY KEY (run, tick, first_row)
) WITHOUT ROWID;
INSERT INTO _ticks_task_states VALUES(1,0,1,1);
INSERT INTO _ticks_task_states VALUES(1,1,2,2);
INSERT INTO _ticks_task_states VALUES(1,2,3,3);
INSERT INTO _ticks_task_states VALUES(1,3,4,4);
INSERT INTO _ticks_task_states VALUES(1,4,5,6);
INSERT INTO _ticks_task_states VALUES(1,5,7,7);
CREATE TABLE IF NOT EXISTS "_rows_samples_positions" (_row INTEGER PRIMARY KEY, "agent" INTEGER, "x" REAL, "y" REAL);
INSERT INTO _rows_samples_positions VALUES(1,1,0.0,0.0);
INSERT INTO _rows_samples_positions VALUES(2,2,0.0,0.0);
INSERT INTO _rows_samples_positions VALUES(3,1,0.1935121390102292338,0.47176683985523126807);
INSERT INTO _rows_samples_positions VALUES(4,2,0.12054310671435586321,-0.0095458121625731084947);
INSERT INTO _rows_samples_positions VALUES(5,1,0.12008095059502643664,0.77797414829223443533);
INSERT INTO _rows_samples_positions VALUES(6,2,0.084950871697727636799,0.045606048221960460153);
INSERT INTO _rows_samples_positions VALUES(7,1,0.0,0.0);
INSERT INTO _rows_samples_positions VALUES(8,2,0.0,0.0);
INSERT INTO _rows_samples_positions VALUES(9,1,-0.12071296266336339897,0.29714132347291277724);
INSERT INTO _rows_samples_positions VALUES(10,2,-0.45352723075886625103,-0.28590719404080977561);
INSERT INTO _rows_samples_positions VALUES(11,1,-0.52218204505337539877,0.3732574388188780734);
INSERT INTO _rows_samples_positions VALUES(12,2,-0.41574136949544171493,-0.69840052485572434726);
CREATE TABLE IF NOT EXISTS "_ticks_samples_positions" (
  run       INTEGER NOT NULL,
  tick      INTEGER NOT NULL,
  first_row INTEGER NOT NULL,
  last_row  INTEGER NOT NULL,
  PRIMARY KEY (run, tick, first_row)
) WITHOUT ROWID;
INSERT INTO _ticks_samples_positions VALUES(2,0,1,2);
INSERT INTO _ticks_samples_positions VALUES(2,1,3,4);
INSERT INTO _ticks_samples_positions VALUES(2,2,5,6);
INSERT INTO _ticks_samples_positions VALUES(3,0,7,8);
INSERT INTO _ticks_samples_positions VALUES(3,1,9,10);
INSERT INTO _ticks_samples_positions VALUES(3,2,11,12);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('runs',3);
CREATE INDEX _running ON runs (id) WHERE status = 'running';
CREATE VIEW files AS SELECT run, path, digest, content FROM _files JOIN _contents USING (digest);
CREATE TRIGGER _add_file INSTEAD OF INSERT ON files BEGIN
  INSERT OR IGNORE INTO _contents VALUES (new.digest, CAST(new.content AS BLOB));
  INSERT OR IGNORE INTO _files VALUES (new.run, new.path, new.digest);
END;
CREATE VIEW memberships AS SELECT run, agent, group_name, role, joined, left_at FROM _memberships;
CREATE VIEW _counted_runs AS
  SELECT arm, label, max(run) AS run FROM sweep_runs CROSS JOIN runs ON id = run
  WHERE status = 'finished' GROUP BY arm, seed;
CREATE VIEW sweep_summary AS
  WITH counted AS (SELECT arm, run, min(run) OVER (PARTITION BY arm) AS first FROM _counted_runs),
  -- Taking the first run's value off the others keeps the sum of squares from cancelling.
  shifted AS (
    SELECT arm, first, m.name AS metric, coalesce(origin.value, 0) AS origin,
      1.0 * m.value - coalesce(origin.value, 0) AS offset
    FROM counted CROSS JOIN final_metrics AS m USING (run)
    LEFT JOIN final_metrics AS origin ON origin.run = first AND origin.name = m.name),
  moments AS (
    SELECT arm, first, metric, count(offset) AS n, origin + avg(offset) AS mean,
      sqrt(max(sum(offset * offset) - sum(offset) * avg(offset), 0) / (count(offset) - 1)) AS sd
    FROM shifted GROUP BY first, metric),
  -- Student's t: from a table, and beyond it from its series in 1 / (n - 1).
  intervals AS (
    SELECT *, sd / sqrt(n) * CASE n
      WHEN 2 THEN 12.7062047 WHEN 3 THEN 4.3026527 WHEN 4 THEN 3.1824463 WHEN 5 THEN 2.7764451
      WHEN 6 THEN 2.5705818 WHEN 7 THEN 2.4469119 WHEN 8 THEN 2.3646243 WHEN 9 THEN 2.3060041
      WHEN 10 THEN 2.2621572 WHEN 11 THEN 2.2281389 WHEN 12 THEN 2.2009852 WHEN 13 THEN 2.1788128
      WHEN 14 THEN 2.1603687 WHEN 15 THEN 2.1447867 WHEN 16 THEN 2.1314495 WHEN 17 THEN 2.1199053
      WHEN 18 THEN 2.1098156 WHEN 19 THEN 2.1009220 WHEN 20 THEN 2.0930241 WHEN 21 THEN 2.0859634
      ELSE 1.9599640 + (2.3722712 + (2.8224986 + (2.5558497 + 1.5895341 / (n - 1))
        / (n - 1)) / (n - 1)) / (n - 1) END AS half
    FROM moments)
  SELECT arm, model, label, json_extract(experiment, '$.params') AS params, metric, n, mean, sd,
    mean - half AS low, mean + half AS high
  FROM intervals CROSS JOIN runs ON id = first
;
CREATE VIEW "fingerprints" AS
  SELECT t.run AS run, t.tick AS tick, r."digest" AS "digest", r."parts" AS "parts"
  FROM "_ticks_fingerprints" AS t CROSS JOIN "_rows_fingerprints" AS r ON r._row BETWEEN t.first_row AND t.last_row;
CREATE VIEW "messages" AS
  SELECT t.run AS run, t.tick AS tick, r."id" AS "id", r."sent" AS "sent", r."delivered" AS "delivered", r."sender" AS "sender", r."receiver" AS "receiver", r."kind" AS "kind", r."subject" AS "subject", r."reply_to" AS "reply_to", r."fate" AS "fate", r."payload" AS "payload"
  FROM "_ticks_messages" AS t CROSS JOIN "_rows_messages" AS r ON r._row BETWEEN t.first_row AND t.last_row;
CREATE VIEW "metrics" AS
  SELECT t.run AS run, t.tick AS tick, r."name" AS "name", r."value" AS "value"
  FROM "_ticks_metrics" AS t CROSS JOIN "_rows_metrics" AS r ON r._row BETWEEN t.first_row AND t.last_row;
CREATE VIEW "task_states" AS
  SELECT t.run AS run, t.tick AS tick, r."agent" AS "agent", r."state" AS "state"
  FROM "_ticks_task_states" AS t CROSS JOIN "_rows_task_states" AS r ON r._row BETWEEN t.first_row AND t.last_row;
CREATE VIEW "samples_positions" AS
  SELECT t.run AS run, t.tick AS tick, r."agent" AS "agent", r."x" AS "x", r."y" AS "y"
  FROM "_ticks_samples_positions" AS t CROSS JOIN "_rows_samples_positions" AS r ON r._row BETWEEN t.first_row AND t.last_row;
COMMIT;
