"""Sweep over a graph's nodes, labelling each in the light of its neighbours' latest labels.

An edge points at its last node or, if a 0 stands in its list, at all those after the 0.
"""

from l2s_cli.sdk import Search, Sentence, Struct, Token, inline, kernel
from l2s_cli.tasks.graph.adjacency import Adjacency

_UNKNOWN = 0  # The label of a node that no sweep has reached.


class Plan(Struct):
    sweeps: int
    directed: bool
    separate: bool
    structured: bool
    graph: Adjacency  # Read on the decoder's first run.

    @inline
    def turn(self, sweep: int, place: int) -> int:
        """When a sweep comes to a place in the order: odd sweeps go backwards. It also gives a turn's place."""
        return place if sweep % 2 == 0 else len(self.graph.order) - 1 - place


@kernel
def _latest_label(search: Search, plan: Plan, node: int) -> int:
    """Read from the decisions made, so that the decoder has no state for a beam to copy."""
    nodes = len(plan.graph.order)
    for sweep in (search.time // nodes, search.time // nodes - 1):
        time = sweep * nodes + plan.turn(sweep, plan.graph.places[node])
        if 0 <= time < search.time and plan.structured:
            return search.action_at(time)
    return _UNKNOWN


@kernel
def _first_target(edge: Token) -> int:
    for end in range(edge.label_count):
        if edge.label_at(end) == 0:
            return end
    return edge.label_count - 1


@kernel
def _describe_edge(search: Search, plan: Plan, edge: Token, node: int, share: float) -> None:
    first_target, is_target = _first_target(edge), False
    for end in range(first_target, edge.label_count):
        is_target |= edge.label_at(end) == node + 1
    for end in range(edge.label_count):
        other = edge.label_at(end) - 1
        if other >= 0 and other != node:
            sides = 2 * is_target + (end >= first_target) if plan.directed else 0
            label = _latest_label(search, plan, other)
            search.token_features(edge, (sides, label))
            search.real_feature(share / (edge.label_count - 1), "neighbours", sides, label)


def label_nodes(search: Search, lines: Sentence, plan: Plan) -> None:
    graph = plan.graph
    if search.first_run:
        graph.read(lines)
    nodes = len(graph.order)
    for step in search.steps(plan.sweeps * nodes):
        sweep = step // nodes
        node = lines[graph.order[plan.turn(sweep, step % nodes)]]
        if search.needs_features:
            first, stop = graph.starts[node.index], graph.starts[node.index + 1]
            for at in range(first, stop):
                _describe_edge(search, plan, lines[graph.edges[at]], node.index, (stop - first) ** -0.5)
        label = search.predict(node, reference=node.label, learner=sweep if plan.separate else 0)
        weight = 0.5 if sweep == plan.sweeps - 1 else 0.5 / plan.sweeps
        search.loss(weight * (node.labelled and label != node.label))
    for index in range(nodes):
        search.output(search.action_at(search.time - nodes + plan.turn(plan.sweeps - 1, graph.places[index])))
