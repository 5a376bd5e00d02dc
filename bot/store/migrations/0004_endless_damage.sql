-- The clock visits only the characters marked live. Damage per turn with no end now makes its bearer one of them.
UPDATE things SET live = 1
WHERE kind = 'character' AND EXISTS (
    SELECT 1 FROM json_tree(doc, '$.fighting.conditions') WHERE key = 'per_turn' AND type = 'true'
);
