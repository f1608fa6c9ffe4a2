"""The daemon: `daemon.py` listens, and `clients.py` talks."""
