"""Bytes to blocks of hashed examples, and predictions back to bytes."""
