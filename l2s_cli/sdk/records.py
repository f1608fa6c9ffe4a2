"""Readers written in ordinary Python, for JSON or any other notation."""

from l2s_cli.formats.records import BadRecord, Record, RecordFormat, Tokens, json_records

__all__ = ["BadRecord", "Record", "RecordFormat", "Tokens", "json_records"]
