-- All mentions of one pair and kind, as one row. It runs for phrases by relation, and for concepts by sign,
-- each time for a range of starts.
WITH by_source AS (
    SELECT {start} AS start, {finish} AS finish, {kind} AS kind, origin, denied,
           max(strength) AS strength, count(*) AS mentions, min(date) AS first_date, max(date) AS last_date,
           arg_min(number, (-mentions.strength, document, id)) AS example
    FROM mentions WHERE {start} BETWEEN {first} AND {last} GROUP BY ALL
),
edges AS (
    SELECT start, finish, kind,
           round(sum(strength) FILTER (NOT denied), 6) AS support,
           round(coalesce(sum(strength) FILTER (denied), 0), 6) AS denial,
           (sum(mentions) FILTER (NOT denied))::INTEGER AS count,
           (count(*) FILTER (NOT denied))::INTEGER AS sources,
           coalesce(sum(mentions) FILTER (denied), 0)::INTEGER AS denials,
           min(first_date) FILTER (NOT denied) AS first_date, max(last_date) FILTER (NOT denied) AS last_date,
           arg_min(example, (-strength, origin)) FILTER (NOT denied) AS example
    FROM by_source GROUP BY ALL HAVING sources > 0
),
pairs AS (SELECT start, finish, sum(count)::INTEGER AS count FROM edges GROUP BY ALL),
behind AS (
    SELECT {start} AS start, {finish} AS finish, count(*)::INTEGER AS count
    FROM mentions WHERE {finish} BETWEEN {first} AND {last} AND NOT denied GROUP BY ALL
)
SELECT edges.*, ahead.count AS forward, coalesce(behind.count, 0) AS backward
FROM edges
JOIN pairs ahead USING (start, finish)
LEFT JOIN behind ON behind.start = edges.finish AND behind.finish = edges.start
ORDER BY edges.start, edges.finish, kind
