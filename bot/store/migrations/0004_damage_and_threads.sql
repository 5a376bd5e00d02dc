-- The clock visits only the characters marked live. Damage per turn with no end now makes its bearer one of them.
UPDATE things SET live = 1
WHERE kind = 'character' AND EXISTS (
    SELECT 1 FROM json_tree(doc, '$.fighting.conditions') WHERE key = 'per_turn' AND type = 'true'
);

-- The private threads that have been played in. Discord does not keep the bot told of archived ones.
CREATE TABLE private_threads (id INTEGER PRIMARY KEY, parent INTEGER NOT NULL);
