from l2s_cli.formats.text import append_text

__all__ = ["append_text"]
