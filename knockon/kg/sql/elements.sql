-- The derived tables as the schema's nodes and edges. An edge's `start` and `finish` are its nodes' keys.
CREATE VIEW Mention AS
SELECT m.id, sentence, sentence_start, cause_start, cause_end, effect_start, effect_end, page, m.date, cue,
       relation, stance, sign, confidence, d.key AS origin, terms, correction
FROM mentions m JOIN documents d ON d.number = m.origin;

CREATE VIEW Phrase AS SELECT text, trend FROM phrases;

CREATE VIEW FOUND_IN AS
SELECT m.id AS start, d.key AS finish FROM mentions m JOIN documents d ON d.number = m.document;

CREATE VIEW CAUSE AS
SELECT m.id AS start, p.text AS finish FROM mentions m JOIN phrases p ON p.number = m.cause_phrase;

CREATE VIEW EFFECT AS
SELECT m.id AS start, p.text AS finish FROM mentions m JOIN phrases p ON p.number = m.effect_phrase;

CREATE VIEW ABOUT AS SELECT text AS start, key AS finish FROM phrases;

CREATE VIEW Term AS FROM terms;

CREATE VIEW COVERED_BY AS SELECT text AS start, term AS finish FROM covered;

CREATE VIEW examples AS
SELECT m.number, sentence, d.id AS document FROM mentions m JOIN documents d ON d.number = m.document;

CREATE VIEW between_phrases AS
SELECT a.text AS start, b.text AS finish, x.sentence AS example, x.document, e.* EXCLUDE (start, finish, example)
FROM phrase_edges e
JOIN phrases a ON a.number = e.start JOIN phrases b ON b.number = e.finish JOIN examples x ON x.number = e.example;

CREATE VIEW CAUSES AS FROM between_phrases WHERE kind = 'promotes';
CREATE VIEW INHIBITS AS FROM between_phrases WHERE kind = 'inhibits';
CREATE VIEW AFFECTS AS FROM between_phrases WHERE kind = 'affects';

CREATE VIEW INFLUENCES AS
SELECT a.key AS start, b.key AS finish, kind AS sign, x.sentence AS example, x.document,
       e.* EXCLUDE (start, finish, example)
FROM concept_edges e
JOIN concepts a ON a.number = e.start JOIN concepts b ON b.number = e.finish JOIN examples x ON x.number = e.example;
