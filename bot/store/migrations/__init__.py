"""These migrations bring older files and exports up to date.

They work on rows and plain JSON, and keep their own copy of any data that they need, so that a change to a model, a
template or the starter codex cannot change what they do. They share only the functions that compare names and read
dice, since their results must suit today's lookups and today's dice reader.

They are not the only code that knows of old data. What a migration cannot mend, such as a button on an old message or
a fact that an old release did not store, is allowed for where it is read.
"""
