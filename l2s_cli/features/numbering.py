from l2s_cli.features.hash_map import HashMap as Numbering

__all__ = ["Numbering"]
