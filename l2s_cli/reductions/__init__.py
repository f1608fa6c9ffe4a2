"""From labels and costs to what a scorer learns: regression, one-against-all, and the cost-sensitive family."""
