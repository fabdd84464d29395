-- A label store of format 1. Never change this file: every later release must open it.
CREATE TABLE judgements (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    annotator TEXT NOT NULL,
    candidate TEXT NOT NULL,
    decision TEXT NOT NULL CHECK (decision IN ('accepted', 'rejected', 'skipped', 'open')),
    drawn TEXT NOT NULL CHECK (drawn IN ('list', 'learner', 'random', 'import')),
    form TEXT NOT NULL,
    note TEXT NOT NULL,
    sample TEXT,
    source TEXT,
    replaces TEXT,
    time TEXT NOT NULL
);
CREATE INDEX by_candidate ON judgements (candidate, annotator, time, id);
CREATE TABLE samples (
    id TEXT PRIMARY KEY,
    annotator TEXT NOT NULL,
    time TEXT NOT NULL,
    design TEXT NOT NULL,
    members TEXT NOT NULL
);
CREATE TABLE examples (candidate TEXT PRIMARY KEY, example TEXT NOT NULL);
PRAGMA application_id = 1668048248;
PRAGMA user_version = 1;

INSERT INTO judgements VALUES
(1, 'j1', 'first', 'heat pump', 'rejected', 'list', '', '', NULL, NULL, NULL, '2026-01-05T09:00:00.000000+00:00'),
(2, 'j2', 'first', 'heat pump', 'accepted', 'list', 'Heat pump', 'Wärmepumpe', NULL, NULL, 'j1', '2026-01-05T09:01:00.000000+00:00'),
(3, 'j3', 'first', 'next year', 'rejected', 'random', '', '', 's1', NULL, NULL, '2026-01-05T09:03:00.000000+00:00'),
(4, 'j4', 'first', 'flow rate', 'skipped', 'learner', '', '', NULL, NULL, NULL, '2026-01-05T09:04:00.000000+00:00'),
(5, 'j5', 'second', 'heat pump', 'rejected', 'import', '', '', NULL, 'second.csv', NULL, '2026-01-06T09:00:00.000000+00:00');
INSERT INTO samples VALUES ('s1', 'first', '2026-01-05T09:02:00.000000+00:00',
'{"collex": "0.1.0", "size": 1, "population": 10, "pool": "0", "seed": 1, "table": "0", "accepted_before": 1}', '["next year"]');
