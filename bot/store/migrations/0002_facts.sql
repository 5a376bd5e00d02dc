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
