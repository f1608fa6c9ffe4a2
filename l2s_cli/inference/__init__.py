"""Finding the best structure as a whole, where search would decide one part at a time."""
