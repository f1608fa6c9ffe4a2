"""Collective labelling: sweep over a graph's nodes, labelling each in the light of its neighbours' latest labels.

An example has a line for each node, then one for each edge, whose label area lists its nodes from 1. An edge
points at its last node or, if a 0 stands in the list, at all those after the 0.
"""

from collections.abc import Sequence
from typing import Any, ClassVar

from l2s_cli.features.block import MISSING, Block
from l2s_cli.formats import vw_labels
from l2s_cli.formats.format import Format
from l2s_cli.metrics.accuracy import Accuracy
from l2s_cli.metrics.metric import Metric
from l2s_cli.native import Struct, Vector, entry, inline, kernel
from l2s_cli.options import Option, Saved, Section
from l2s_cli.search.interface import Search
from l2s_cli.search.sentence import Sentence, Token
from l2s_cli.search.task import Task
from l2s_cli.tasks._revised import RevisedText

_UNKNOWN = 0  # The label of a node that no sweep has reached.
_LARGEST_EDGE = 1000  # Each of its nodes sees all the others.


class GraphOptions(Section):
    title = "Graphs"
    search_graph_num_loops = Option(2, "Sweep over the nodes this many times.", low=1, high=100, saved=Saved.FIXED)
    search_graph_directed = Option(False, "Tell an edge's sources from its targets.", saved=Saved.FIXED)
    search_graph_separate_learners = Option(False, "Give each sweep its own weights.", saved=Saved.FIXED)
    search_graph_no_structure = Option(False, "Hide the neighbours' labels from each node.", saved=Saved.FIXED)


class Plan(Struct):
    sweeps: int
    directed: bool
    separate: bool
    structured: bool

    # The example's graph, which is built on the decoder's first run.
    starts: Vector[int]  # Node n's edges are `edges[starts[n] : starts[n + 1]]`.
    edges: Vector[int]
    order: Vector[int]  # Breadth first.
    places: Vector[int]  # Of each node in `order`, or -1.

    @inline
    def turn(self, sweep: int, place: int) -> int:
        """Odd sweeps go backwards. The same formula gives a turn's place."""
        return place if sweep % 2 == 0 else len(self.order) - 1 - place


@entry
def _mark_edges(block: Block, first: int) -> None:
    """An edge's numbers are no label: it counts as labelled only beside a node that is."""
    for number in range(first, len(block.examples)):
        example = block.examples[number]
        labelled = False
        for at in range(example.first, example.stop):
            line = block.lines[at]
            if line.stop_cost > line.first_cost:
                line.labelled, line.action = labelled, MISSING
            labelled |= line.labelled


class NodesAndEdges(RevisedText):
    def revise(self, block: Block, first: int) -> None:
        _mark_edges(block, first)


@kernel
def _count_nodes(lines: Sentence) -> int:
    nodes = 0
    for line in lines:
        if not line.label_count and line.index > nodes:
            line.reject("a node comes after an edge; list all nodes first, and end each graph with an empty line")
        nodes += not line.label_count
        if line.label_count == 1 or line.label_count > _LARGEST_EDGE:
            line.reject("an edge joins from 2 to 1,000 nodes")
        for end in range(line.label_count):
            if line.label_at(end) > nodes:
                line.reject("the edge names a node beyond the last; nodes are numbered from 1, and come first")
    if not nodes:
        lines[0].reject("the graph has no nodes")
    return nodes


@kernel
def _list_edges(lines: Sentence, nodes: int, plan: Plan) -> None:
    """A counting sort. A 0 in an edge is taken for a node before the first, whose edges nobody reads."""
    starts = plan.starts
    starts.zeros(nodes + 2)
    for at in range(nodes, len(lines)):
        for end in range(lines[at].label_count):
            starts[lines[at].label_at(end) + 1] += 1
    for node in range(nodes + 1):
        starts[node + 1] += starts[node]
    plan.edges.resize(starts[nodes + 1])
    for at in range(nodes, len(lines)):
        for end in range(lines[at].label_count):
            plan.edges[starts[lines[at].label_at(end)]] = at
            starts[lines[at].label_at(end)] += 1


@kernel
def _reach(plan: Plan, node: int) -> None:
    if node >= 0 and plan.places[node] < 0:
        plan.places[node] = len(plan.order)
        plan.order.push(node)


@kernel
def _build(lines: Sentence, plan: Plan) -> None:
    nodes, done = _count_nodes(lines), 0
    _list_edges(lines, nodes, plan)
    plan.order.size = plan.places.size = 0
    for _ in range(nodes):
        plan.places.push(-1)
    for root in range(nodes):
        _reach(plan, root)
        while done < len(plan.order):
            node, done = plan.order[done], done + 1
            for at in range(plan.starts[node], plan.starts[node + 1]):
                for end in range(lines[plan.edges[at]].label_count):
                    _reach(plan, lines[plan.edges[at]].label_at(end) - 1)


@kernel
def _latest_label(search: Search, plan: Plan, node: int) -> int:
    """Read from the decisions made, so that the decoder has no state for a beam to copy."""
    nodes = len(plan.order)
    for sweep in (search.time // nodes, search.time // nodes - 1):
        time = sweep * nodes + plan.turn(sweep, plan.places[node])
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


class graph(Task):
    """Label a graph's nodes together, each in the light of its neighbours' labels."""

    hamming = True
    renews_data = True
    options = (GraphOptions,)
    defaults: ClassVar[dict[str, Any]] = {"search_history_length": 0}
    data: Plan

    @staticmethod
    def decoder(search: Search, lines: Sentence, plan: Plan) -> None:
        if search.first_run:
            _build(lines, plan)
        nodes = len(plan.order)
        for step in search.steps(plan.sweeps * nodes):
            sweep = step // nodes
            node = lines[plan.order[plan.turn(sweep, step % nodes)]]
            first, stop = plan.starts[node.index], plan.starts[node.index + 1]
            for at in range(first, stop if search.needs_features else first):
                _describe_edge(search, plan, lines[plan.edges[at]], node.index, (stop - first) ** -0.5)
            label = search.predict(node, reference=node.label, learner=sweep if plan.separate else 0)
            weight = 0.5 if sweep == plan.sweeps - 1 else 0.5 / plan.sweeps
            search.loss(weight * (node.labelled and label != node.label))
        for index in range(nodes):
            search.output(search.action_at(search.time - nodes + plan.turn(plan.sweeps - 1, plan.places[index])))

    def reader(self) -> Format:
        return NodesAndEdges(self.settings, vw_labels.NODE_OR_EDGE, self.labels, multiline=True)

    def start(self, training: bool) -> None:
        options = GraphOptions(self.settings)
        self.data = Plan(
            sweeps=options.search_graph_num_loops,
            directed=options.search_graph_directed,
            separate=options.search_graph_separate_learners,
            structured=not options.search_graph_no_structure,
        )

    def actions(self) -> Sequence[int]:
        return [self.labels.count] * (self.data.sweeps if self.data.separate else 1)

    def metric(self) -> Metric:
        return Accuracy(self.labels, unit="nodes")
