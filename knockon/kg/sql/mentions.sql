-- Every mention in every document that has its text. Sorted by cause, so that a concept's effects lie together.
CREATE TABLE mentions AS
WITH placed AS (
    SELECT left(sha256(if(correction LIKE '%reversed%',  -- it keeps its id
                          concat_ws(':', documents.key, effect_start, effect_end, cause_start, cause_end),
                          concat_ws(':', documents.key, cause_start, cause_end, effect_start, effect_end))), 16) AS id,
           documents.number AS document,
           hash(regexp_replace(lower(sentence), '[^\pL\pN]+', '', 'g')) AS wording,
           sentence, sentence_start, cause_start, cause_end, effect_start, effect_end,
           nullif(len(list_filter(pages, lambda start: start <= least(cause_start, effect_start))), 0) AS page,
           date, cue, relation, stance, confidence, correction,
           nullif(array_to_string(list_sort(list_distinct(list_concat(a.rows, b.rows))), '; '), '') AS terms,
           (CASE relation WHEN 'promotes' THEN 1 WHEN 'inhibits' THEN -1 ELSE 0 END
            * if(causes.trend < 0, -1, 1) * if(effects.trend < 0, -1, 1))::TINYINT AS sign,
           causes.number AS cause_phrase, effects.number AS effect_phrase,
           causes.concept AS cause, effects.concept AS effect,
           if(causes.trend < 0, -1, 1)::TINYINT AS cause_trend
    FROM statements
    JOIN documents USING (text_hash)
    JOIN phrases causes ON causes.text = statements.cause
    JOIN phrases effects ON effects.text = statements.effect
    LEFT JOIN shaping a ON a.text = statements.cause
    LEFT JOIN shaping b ON b.text = statements.effect
),
-- Documents are numbered by date, so the least number is the earliest.
origins AS (SELECT wording, min(document) AS origin FROM placed GROUP BY wording)
SELECT (row_number() OVER (ORDER BY cause, effect, id) - 1)::INTEGER AS number, * EXCLUDE (wording),
       confidence * if(stance = 'hedged', getvariable('hedge_discount'), 1) AS strength,
       stance = 'denied' AS denied
FROM placed JOIN origins USING (wording);
