"""An example's graph: each node's edges, and the nodes in breadth-first order."""

from l2s_cli.sdk import Sentence, Struct, Vector, kernel

_LARGEST_EDGE = 1000  # Each of its nodes sees all the others.
_UNREACHED = -1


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


class Adjacency(Struct):
    starts: Vector[int]  # The lines of node n's edges are `edges[starts[n] : starts[n + 1]]`.
    edges: Vector[int]
    order: Vector[int]
    places: Vector[int]  # Of each node in `order`.

    @kernel
    def read(self, lines: Sentence) -> None:
        nodes, done = _count_nodes(lines), 0
        self._list_edges(lines, nodes)
        self.order.size = self.places.size = 0
        for _ in range(nodes):
            self.places.push(_UNREACHED)
        for root in range(nodes):
            self._reach(root)
            while done < len(self.order):
                node, done = self.order[done], done + 1
                for at in range(self.starts[node], self.starts[node + 1]):
                    for end in range(lines[self.edges[at]].label_count):
                        self._reach(lines[self.edges[at]].label_at(end) - 1)

    @kernel
    def _list_edges(self, lines: Sentence, nodes: int) -> None:
        """A counting sort. A 0 in an edge is taken for a node before the first, whose edges nobody reads."""
        starts = self.starts
        starts.zeros(nodes + 2)
        for at in range(nodes, len(lines)):
            for end in range(lines[at].label_count):
                starts[lines[at].label_at(end) + 1] += 1
        for node in range(nodes + 1):
            starts[node + 1] += starts[node]
        self.edges.resize(starts[nodes + 1])
        for at in range(nodes, len(lines)):
            for end in range(lines[at].label_count):
                self.edges[starts[lines[at].label_at(end)]] = at
                starts[lines[at].label_at(end)] += 1

    @kernel
    def _reach(self, node: int) -> None:
        if node >= 0 and self.places[node] == _UNREACHED:
            self.places[node] = len(self.order)
            self.order.push(node)
