// What the scorer asks. Each returns one row, whose `found` is the answer.

// [checked] A push marks the graph before it changes anything, so an unchanged mark afterwards vouches for the read.
CALL () { <read> }
OPTIONAL MATCH (state:KnockonGraph)
RETURN found, state.push

// [near]
CALL db.index.vector.queryNodes('concept_embedding', $limit, $vector) YIELD node, score
WITH collect(node._number) AS numbers, collect(score) AS scores
OPTIONAL MATCH (own:Concept {key: $key})
RETURN [numbers, scores, own._number] AS found

// [concepts]
MATCH (c:Concept) WHERE c._number IN $numbers
RETURN collect([c._number, c.key, c.name, c.mentions, c.embedding]) AS found

// [commonest]
MATCH (c:Concept) WITH c ORDER BY c.mentions DESC, c.key LIMIT $limit
RETURN collect(c._number) AS found

// [completing]
MATCH (c:Concept) WHERE c.name CONTAINS $text AND ' ' + c.name CONTAINS ' ' + $text
WITH c ORDER BY c.mentions DESC, c.key LIMIT $limit
RETURN collect(c._number) AS found

// [terms]
MATCH (t:Term) RETURN collect(properties(t)) AS found

// [covered]
MATCH (t:Term)<-[:COVERED_BY]-(:Phrase)-[:ABOUT]->(c:Concept) WHERE t.id IN $terms
RETURN collect(DISTINCT c._number) AS found

// [links_from]
MATCH (m:Mention) USING INDEX SEEK m:Mention(_cause, _effect) WHERE m._cause IN $causes AND m._effect IS NOT NULL
RETURN collect(m._link) AS found

// [links_to]
MATCH (m:Mention) USING INDEX SEEK m:Mention(_effect) WHERE m._effect IN $effects
RETURN collect(m._link) AS found

// [links_between] SKIP keeps the planner from seeking every cause with every effect, a million seeks.
MATCH (m:Mention) USING INDEX SEEK m:Mention(_cause, _effect) WHERE m._cause IN $causes AND m._effect IS NOT NULL
WITH m, m._effect AS effect SKIP 0
WITH m WHERE effect IN $effects
RETURN collect(m._link) AS found

// [mentions]
MATCH (m:Mention)-[:FOUND_IN]->(d:Document) USING INDEX SEEK m:Mention(id) WHERE m.id IN $ids
RETURN collect([m {.*, date: null}, d {.key, .id, .title, .date, .url, .source, .file}]) AS found

// [document]
MATCH (d:Document {key: $key}) RETURN collect(properties(d)) AS found

// [mentions_in]
MATCH (:Document {key: $key})<-[:FOUND_IN]-(m:Mention) RETURN collect(m.id) AS found

// [fitting]
MATCH (d:Document)
WHERE ($since IS NULL OR d.date >= $since) AND ($until IS NULL OR d.date <= $until)
  AND all(wanted IN $where WHERE any(name IN d.meta + $fields WHERE
          toLower(trim(name)) IN wanted.names AND toLower(trim(toString(d[name]))) IN wanted.values))
RETURN [collect(d.key), count(d) - count(d.date)] AS found

// [documents_with]
CALL db.index.fulltext.queryNodes('document_text', $words, {limit: $limit}) YIELD node
RETURN collect(node.key) AS found
