"""The best single description of an output, for Equation (1)."""

import heapq

from exactinduct.exact import Q
from exactinduct.exact.rational import ONE
from exactinduct.limits import check_time
from exactinduct.solomonoff.graph import FAIR, Graph


def likeliest(graph: Graph, output: str) -> tuple[str, Q] | None:
    """The most probable input that describes an output, with its weight. Of equals, the shortest, then first.

    Under fair input it is the shortest description. None if there is no description.
    """
    fair = graph.source == FAIR  # then the length tells the weight, and long fractions need not be compared
    queue = [(-ONE, 0, "", 0, 0)]
    settled = set()
    while queue:
        check_time()
        minus_weight, _, bits, given, node = heapq.heappop(queue)
        if (given, node) in settled:
            continue
        settled.add((given, node))
        if given == len(output) and graph.halts(node):
            return bits, ((1 - graph.epsilon) / 2) ** len(bits) if fair else -minus_weight
        for weight, symbol, to, more in graph.edges(node):
            if output.startswith(symbol, given) and (given + len(symbol), to) not in settled:
                longer, lighter = bits + more, minus_weight if fair else minus_weight * weight
                heapq.heappush(queue, (lighter, len(longer), longer, given + len(symbol), to))
    return None
