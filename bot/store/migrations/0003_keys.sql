ALTER TABLE outbox RENAME COLUMN debt TO pending;

-- An encounter is listed under its channel's id alone.
UPDATE things SET name = replace(name, 'the encounter in ', ''), label = replace(label, 'The encounter in ', '')
WHERE kind = 'encounter';
UPDATE journal SET touched = replace(touched, '"encounter~the encounter in ', '"encounter~')
WHERE instr(touched, '"encounter~');

-- An entry's head names the attempts that it changed.
UPDATE journal SET head = json_set(head, '$.attempts', (
    SELECT json_group_array(substr(value, 9)) FROM json_each(touched, '$.wrote') WHERE value LIKE 'attempt:%'
)) WHERE instr(touched, '"attempt:');

-- What is undone stays so, and a codex preview holds only what the earlier reader took from its file.
UPDATE journal SET changes = NULL WHERE undone;
DELETE FROM staged WHERE kind = 'codex';
