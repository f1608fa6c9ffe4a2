"""`l2s eval --report`: one HTML page that needs no other file, and runs no script."""
