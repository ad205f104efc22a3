-- The phrases that an analyst's terms cover take their meanings from those, and note the rows that shaped them.
DELETE FROM meanings WHERE text IN (SELECT text FROM covered);
INSERT INTO meanings SELECT DISTINCT text, trend, name, key FROM covered;

CREATE TABLE shaping AS
SELECT text, list(concat_ws(', ', t.term, relation, concept)) AS rows
FROM covered JOIN terms t ON t.id = covered.term WHERE relation <> 'distinct' GROUP BY text;
