-- From the record and each phrase's meaning: numbered documents, concepts and phrases.
CREATE TABLE documents AS
SELECT (row_number() OVER (ORDER BY date NULLS LAST, key) - 1)::INTEGER AS number,
       key, id, title, date, url, source, file, added, meta, pages, part, text_hash
FROM catalogue;

CREATE TABLE wordings AS
SELECT key, name, sum(uses) AS uses FROM meanings JOIN phrase_uses USING (text) GROUP BY ALL;

-- Sorted by key, so that a key is found by bisection.
CREATE TABLE concepts AS
SELECT (row_number() OVER (ORDER BY key) - 1)::INTEGER AS number, key,
       arg_min(name, (-uses, length(name), name)) AS name, sum(uses)::INTEGER AS mentions
FROM wordings GROUP BY key;

-- `name` is the phrase's own wording of its concept, kept so that the next write need not work it out again.
CREATE TABLE phrases AS
SELECT (row_number() OVER (ORDER BY text) - 1)::INTEGER AS number, text, trend,
       concepts.number AS concept, meanings.name, key, uses::INTEGER AS mentions
FROM meanings JOIN phrase_uses USING (text) JOIN concepts USING (key);
