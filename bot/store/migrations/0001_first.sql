-- Game state: one JSON document per thing, beside the few columns that lookups need.
CREATE TABLE things (
    campaign INTEGER NOT NULL,
    kind TEXT NOT NULL,
    key TEXT NOT NULL,
    name TEXT NOT NULL,     -- the label, folded for comparison
    label TEXT NOT NULL,
    owner INTEGER NOT NULL,
    public INTEGER NOT NULL,
    live INTEGER NOT NULL,
    brief TEXT NOT NULL,
    doc TEXT NOT NULL,
    UNIQUE (campaign, kind, key)
);
-- Covers autocomplete, which must never have to read the documents.
CREATE INDEX things_by_name ON things (campaign, kind, name, owner, public, label, brief, key);
CREATE INDEX things_by_owner ON things (campaign, kind, owner, name);
CREATE INDEX things_live ON things (campaign, kind) WHERE live;

-- Never rolled back by undo, so a key is never used twice. Campaign 0 numbers the campaigns.
CREATE TABLE counters (
    campaign INTEGER NOT NULL,
    name TEXT NOT NULL,
    value INTEGER NOT NULL,
    PRIMARY KEY (campaign, name)
) WITHOUT ROWID;

CREATE TABLE bindings (
    channel INTEGER PRIMARY KEY,
    campaign INTEGER NOT NULL
);

CREATE TABLE journal (
    id INTEGER PRIMARY KEY,
    campaign INTEGER NOT NULL,
    interaction INTEGER UNIQUE,
    undone INTEGER NOT NULL DEFAULT 0,
    head TEXT NOT NULL,     -- who, what, where and when
    public TEXT NOT NULL,
    private TEXT NOT NULL,  -- notes and Flux Point postings, each for one player and the GMs
    secret TEXT NOT NULL,
    touched TEXT NOT NULL,  -- what it wrote and what it relied on
    changes TEXT            -- before and after; NULL when it cannot be undone
);
CREATE INDEX journal_by_campaign ON journal (campaign);

-- Which histories an entry appears in.
CREATE TABLE topics (
    campaign INTEGER NOT NULL,
    topic TEXT NOT NULL,
    entry INTEGER NOT NULL,
    PRIMARY KEY (campaign, topic, entry)
) WITHOUT ROWID;

CREATE TABLE outbox (
    id INTEGER PRIMARY KEY,
    campaign INTEGER NOT NULL,
    interaction INTEGER NOT NULL,
    tries INTEGER NOT NULL DEFAULT 0,
    due REAL NOT NULL DEFAULT 0,
    debt TEXT NOT NULL
);

-- Where each card that is kept current was last posted. Reader 0 is the table.
CREATE TABLE cards (
    campaign INTEGER NOT NULL,
    kind TEXT NOT NULL,
    key TEXT NOT NULL,
    reader INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    message INTEGER NOT NULL,
    digest TEXT NOT NULL,
    PRIMARY KEY (campaign, kind, key, reader)
) WITHOUT ROWID;

-- An upload that waits for Confirm: one per user and kind.
CREATE TABLE staged (
    user INTEGER NOT NULL,
    kind TEXT NOT NULL,
    interaction INTEGER NOT NULL,
    at INTEGER NOT NULL,
    data BLOB NOT NULL,
    PRIMARY KEY (user, kind)
);
