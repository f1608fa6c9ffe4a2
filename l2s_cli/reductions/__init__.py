"""Learners built on the linear one: regression, one-against-all, and the cost-sensitive family."""
