"""Hashed examples in flat arrays, and the feature vectors that learners draw from them."""
