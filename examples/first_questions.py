"""Ask a graph about its own best-supported links: python examples/first_questions.py GRAPH"""

import sys

from knockon import CausalGraph

graph = CausalGraph(sys.argv[1])
for cause, effect in graph.examples(3):
    answer = graph.ask(cause, effect, quotes=2)
    print(answer.summary)
    for quote in answer.evidence:
        print(f"  “{quote.sentence}” ({quote.title or quote.document})")
