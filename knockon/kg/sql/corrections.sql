-- A correction takes the place of what the extractor found between its spans. Overlap is enough, since another
-- extractor may draw them a little differently. A rejection leaves the opposite direction alone.
CREATE MACRO meet(a, b, c, d) AS a < d AND c < b;

DELETE FROM statements s USING corrected c
WHERE s.text_hash = c.text_hash AND (
    meet(s.cause_start, s.cause_end, c.cause_start, c.cause_end)
    AND meet(s.effect_start, s.effect_end, c.effect_start, c.effect_end)
    OR c.correction <> 'rejected'
    AND meet(s.cause_start, s.cause_end, c.effect_start, c.effect_end)
    AND meet(s.effect_start, s.effect_end, c.cause_start, c.cause_end)
);

ALTER TABLE statements ADD COLUMN correction VARCHAR;
INSERT INTO statements BY NAME FROM corrected WHERE correction <> 'rejected';
