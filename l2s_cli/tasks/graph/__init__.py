"""Collective labelling of a graph's nodes. See docs/graphs.md."""

from typing import Any, ClassVar

from l2s_cli.sdk import Metric, Option, Saved, Section, Task
from l2s_cli.sdk.vw import VwGraphs
from l2s_cli.tasks.graph.adjacency import Adjacency
from l2s_cli.tasks.graph.decoder import Plan, label_nodes


class GraphOptions(Section):
    title = "Graphs"
    search_graph_num_loops = Option(2, "Sweep over the nodes this many times.", low=1, high=100, saved=Saved.FIXED)
    search_graph_directed = Option(False, "Tell an edge's sources from its targets.", saved=Saved.FIXED)
    search_graph_separate_learners = Option(False, "Give each sweep its own weights.", saved=Saved.FIXED)
    search_graph_no_structure = Option(False, "Hide the neighbours' labels from each node.", saved=Saved.FIXED)


class graph(Task):
    """Label a graph's nodes together, each in the light of its neighbours' labels."""

    decoder = staticmethod(label_nodes)
    exact_costs = True
    options = (GraphOptions,)
    defaults: ClassVar[dict[str, Any]] = {"search_history_length": 0}

    def reader(self) -> VwGraphs:
        return VwGraphs(self.settings, self.labels)

    def actions(self) -> list[int]:
        options = GraphOptions(self.settings)
        return [self.labels.count] * (options.search_graph_num_loops if options.search_graph_separate_learners else 1)

    def make_data(self) -> Plan:
        options = GraphOptions(self.settings)
        return Plan(
            sweeps=options.search_graph_num_loops,
            directed=options.search_graph_directed,
            separate=options.search_graph_separate_learners,
            structured=not options.search_graph_no_structure,
            graph=Adjacency(),
        )

    def metric(self) -> Metric:
        from l2s_cli.sdk.metrics import Accuracy

        return Accuracy(self.labels, unit="nodes")
