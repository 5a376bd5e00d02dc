-- Since when each attempt's step, defence and turn has waited. Who is awaited is read from the thing itself.
CREATE TABLE waits (
    campaign INTEGER NOT NULL,
    kind TEXT NOT NULL,
    key TEXT NOT NULL,
    stage TEXT NOT NULL,    -- tells this wait from the thing's next one
    since INTEGER NOT NULL,
    reminded INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (campaign, kind, key, stage)
) WITHOUT ROWID;

-- Finds one member's actions, for their erasure and their recap.
CREATE INDEX journal_by_actor ON journal (campaign, json_extract(head, '$.actor'));

-- Old buttons hold the fingerprints of names as schema 1 folded them.
CREATE TABLE fingerprints (
    campaign INTEGER NOT NULL,
    old TEXT NOT NULL,
    new TEXT NOT NULL,
    PRIMARY KEY (campaign, old)
) WITHOUT ROWID;

-- Schema 1's notes have no templates, so the command or button that made an entry says what it is.
INSERT OR IGNORE INTO topics
SELECT campaign, 'deleted', id FROM journal WHERE json_extract(head, '$.action') = 'delete';

-- A narration belongs in the history of those who made the attempt.
INSERT OR IGNORE INTO topics
SELECT journal.campaign, iif(journal.public = '[]', 'secret:', 'open:') || json_extract(member.value, '$.key'), journal.id
FROM journal
CROSS JOIN json_each(journal.touched, '$.wrote') AS wrote
CROSS JOIN things ON things.campaign = journal.campaign AND things.kind = 'attempt' AND things.key = substr(wrote.value, 9)
CROSS JOIN json_each(things.doc, '$.members') AS member
WHERE json_extract(journal.head, '$.action') IN ('narrate', 'sustain', 'describe') AND wrote.value LIKE 'attempt:%';
