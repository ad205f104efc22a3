// What a push runs. Names in angle brackets come from the schema, never from users' text.
// $rows is a map of columns. As parameters of their own, lists of another length would have Neo4j plan again.

// [one_state]
CREATE CONSTRAINT knockon_graph IF NOT EXISTS FOR (state:KnockonGraph) REQUIRE state.name IS UNIQUE

// [state]
MATCH (state:KnockonGraph) RETURN properties(state)

// [lock] Every transaction of a push starts here, so two pushes never interleave.
MERGE (state:KnockonGraph {name: 'knockon'})
SET state.turn = coalesce(state.turn, 0) + 1
RETURN properties(state)

// [set_state]
MATCH (state:KnockonGraph) SET state += $state

// [read_ledger]
MATCH (page:KnockonLedger) RETURN page.element, page.entries ORDER BY page.turn

// [add_pages]
MATCH (state:KnockonGraph)
UNWIND $pages AS entries
CREATE (:KnockonLedger {element: $element, turn: state.turn, entries: entries})

// [drop_pages]
MATCH (page:KnockonLedger {element: $element}) DETACH DELETE page

// [count_nodes] Neo4j keeps these counts, so the plan stays good however the graph grows.
CYPHER replan=skip MATCH (n:<name>) RETURN count(n)

// [count_retired]
CYPHER replan=skip MATCH (n:Retired<name>) RETURN count(n)

// [count_edges] Neo4j keeps a count for a label at one end, but not for both.
CYPHER replan=skip
CALL () { MATCH (:<start>)-[r:<name>]->() RETURN count(r) AS edges
          UNION ALL MATCH ()-[r:<name>]->(:<end>) RETURN count(r) AS edges }
RETURN min(edges)

// [unique]
CREATE CONSTRAINT <lower>_unique IF NOT EXISTS FOR (n:<name>) REQUIRE n.<key> IS UNIQUE

// [create_nodes]
CYPHER replan=skip
UNWIND range(0, $rows.size - 1) AS i
CREATE (n:<name> {<values>}) <more>
RETURN collect(id(n))

// [merge_nodes]
UNWIND range(0, $rows.size - 1) AS i
MERGE (n:<name> {<key>: $rows.<key>[i]}) <forget>
SET n += {<values>} <more>
RETURN collect(id(n))

// [forget_meta]
FOREACH (field IN n.meta | REMOVE n[field])

// [set_map]
SET n += $rows.meta[i], n.meta = keys($rows.meta[i])

// [set_vector] As 32-bit floats; SET would store twice the bytes.
WITH n, i CALL db.create.setNodeVectorProperty(n, 'embedding', $rows.embedding[i])

// [revive_nodes]
MATCH (n:Retired<name>) WHERE n.<key> IN $rows.<key> SET n:<name> REMOVE n:Retired<name>

// [find_nodes]
UNWIND range(0, size($rows.keys) - 1) AS i MATCH (n:<name> {<key>: $rows.keys[i]}) RETURN collect(i), collect(id(n))

// [all_keys]
MATCH (n:<name>) RETURN collect(n.<key>)

// [create_edges]
UNWIND range(0, $rows.size - 1) AS i
MATCH (a), (b) WHERE id(a) = $rows.start[i] AND id(b) = $rows.finish[i]
CREATE (a)-[:<name> {<values>}]->(b)

// [merge_edges]
UNWIND range(0, $rows.size - 1) AS i
MATCH (a), (b) WHERE id(a) = $rows.start[i] AND id(b) = $rows.finish[i]
MERGE (a)-[r:<name> {<identity>}]->(b)
SET r += {<values>}

// [remove_edges] What an analyst wrote on one stays, on a relationship of another type.
UNWIND range(0, $rows.size - 1) AS i
MATCH (a:<start> {<start_key>: $rows.start[i]}), (b:<end> {<end_key>: $rows.finish[i]})
CALL (a, b, i) { MATCH (a)-[r:<name> {<identity>}]->(b) RETURN r }
SET r += $blank
FOREACH (_ IN keys(r)[..1] | CREATE (a)-[kept:RETIRED_<name> {<identity>}]->(b) SET kept += properties(r))
DELETE r

// [remove_nodes] One that an analyst has added to stays, with its key and under another label.
UNWIND $rows.keys AS key
MATCH (n:<name> {<key>: key}) <forget>
SET n += $blank, n:Retired<name>
REMOVE n:<name>
WITH n WHERE size(keys(n)) = 1 AND size(labels(n)) = 1 AND NOT EXISTS { (n)--() }
DELETE n

// [indexes] Made once the nodes are in, which is quicker than keeping them up meanwhile.
CREATE VECTOR INDEX concept_embedding IF NOT EXISTS FOR (n:Concept) ON n.embedding
OPTIONS {indexConfig: {`vector.dimensions`: 384, `vector.similarity_function`: 'cosine',
                       `vector.quantization.enabled`: false, `vector.hnsw.ef_construction`: 64}};
CREATE INDEX concept_number IF NOT EXISTS FOR (n:Concept) ON n._number;
CREATE INDEX concept_name IF NOT EXISTS FOR (n:Concept) ON n.name;
CREATE INDEX mention_cause IF NOT EXISTS FOR (n:Mention) ON (n._cause, n._effect);
CREATE INDEX mention_effect IF NOT EXISTS FOR (n:Mention) ON n._effect;
CREATE FULLTEXT INDEX phrase_text IF NOT EXISTS FOR (n:Phrase) ON EACH [n.text]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'english'}};
CREATE FULLTEXT INDEX mention_sentence IF NOT EXISTS FOR (n:Mention) ON EACH [n.sentence]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'english'}};
CREATE FULLTEXT INDEX document_text IF NOT EXISTS FOR (n:Document) ON EACH [n.text]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'english'}}

// [show_indexes]
SHOW INDEXES YIELD name, state, populationPercent
