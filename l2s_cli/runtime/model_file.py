"""The model file: safetensors, with a JSON document in its metadata. It holds data only.

The document has the format's `version` and a list of `stages`. Each stage has its `options`, the state of its
`learner`, its counts of `passes` and `examples`, its learning `curve`, and `notes`. Anywhere in the document,
`{"$array": name}` stands for a tensor. The tensor `checksum` is the CRC-32 of the document and then of the other
tensors, in name order.
"""

import errno
import json
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from l2s_cli.errors import ModelError
from l2s_cli.runtime.atomic import is_device, replacing, write_atomically
from l2s_cli.runtime.files import check_model_output
from l2s_cli.threads import prefetched

VERSION = 2
Arrays = dict[str, NDArray[Any]]
_PIECE = 4 << 20
_TYPES = {"BOOL": "?"} | {f"{kind}{8 * size}": f"<{kind.lower()}{size}" for kind in "UIF" for size in (1, 2, 4, 8)}


def _bytes_of(array: NDArray[Any]) -> memoryview:
    return array.reshape(-1).view(np.uint8).data


def _checksum(
    document: str, arrays: Arrays, pieces: Callable[[str, memoryview], Iterable[memoryview]] = lambda _, data: [data]
) -> int:
    """`pieces` is given a tensor's name and bytes, and gives those bytes in order. It may fill them as it goes."""
    total = zlib.crc32(document.encode())
    for name in sorted(arrays):
        total = zlib.crc32(f"{name}{arrays[name].dtype}{arrays[name].shape}".encode(), total)
        for piece in pieces(name, _bytes_of(arrays[name])):
            total = zlib.crc32(piece, total)
    return total


def _tensors_and_metadata(contents: dict[str, Any]) -> tuple[Arrays, dict[str, str]]:
    arrays: Arrays = {}

    def set_aside(value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        if not isinstance(value, np.ndarray):
            raise TypeError(f"a model holds JSON values and arrays, not {type(value).__name__}")
        name = str(len(arrays))
        arrays[name] = np.ascontiguousarray(value)
        return {"$array": name}

    document = json.dumps({"version": VERSION} | contents, default=set_aside, sort_keys=True)
    return arrays | {"checksum": np.array([_checksum(document, arrays)], np.uint32)}, {"l2s": document}


def encode(contents: dict[str, Any]) -> bytes:
    from safetensors.numpy import save

    return save(*_tensors_and_metadata(contents))


def write(path: str, contents: dict[str, Any], like: str | None = None) -> None:
    """Save a model, without making a copy of it in memory. It gets the permissions of the file `like`, if any."""
    from safetensors import SafetensorError
    from safetensors.numpy import save_file

    check_model_output(path)
    if is_device(path):
        write_atomically(path, encode(contents))
        return
    tensors, metadata = _tensors_and_metadata(contents)
    with replacing(path, like) as draft:
        try:
            save_file(tensors, draft, metadata)
        except SafetensorError as error:
            raise OSError(errno.EIO, str(error)) from error


def _from_format_1(contents: dict[str, Any]) -> dict[str, Any]:
    """Format 1 had one stage, at the top of the document."""
    from l2s_cli.scorers.migration import from_format_1

    stage = {name: contents[name] for name in ("options", "learner", "passes", "examples", "curve")}
    stage["learner"] = from_format_1(stage["learner"], stage["options"])
    if "lessons" in stage["learner"]:
        stage["learner"]["decisions_learned"] = stage["learner"].pop("lessons")
    if "spread" in (bandit := stage["learner"].get("bandit", {})):
        bandit["mean_square"] = bandit.pop("spread")
    notes = {"python_labels": contents["python_labels"]} if "python_labels" in contents else {}
    return {"stages": [stage | {"notes": notes}]}


def _read_tensors(path: str) -> tuple[str, Arrays]:
    """The document and the tensors, if the checksum holds.

    The library checks the layout. The reading is done here, into numpy's huge pages and beside the summing, which
    is much faster.
    """
    from safetensors import safe_open

    with Path(path).open("rb") as file, safe_open(path, "np"):
        header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        document, origin = header.pop("__metadata__")["l2s"], file.tell()
        arrays = {name: np.empty(tensor["shape"], _TYPES[tensor["dtype"]]) for name, tensor in header.items()}

        def filled(name: str, data: memoryview) -> Iterator[memoryview]:
            file.seek(origin + header[name]["data_offsets"][0])
            for start in range(0, len(data), _PIECE):
                file.readinto(piece := data[start : start + _PIECE])
                yield piece

        def pieces(name: str, data: memoryview) -> Iterable[memoryview]:
            return prefetched(filled(name, data)) if len(data) > _PIECE else filled(name, data)

        saved = b"".join(filled("checksum", _bytes_of(arrays.pop("checksum"))))
        if saved != _checksum(document, arrays, pieces).to_bytes(4, "little"):
            raise ValueError("the checksum is wrong")
    return document, arrays


def read(path: str) -> dict[str, Any]:
    from safetensors import SafetensorError

    Path(path).open("rb").close()  # So that a missing file is reported as one.
    damaged = ModelError(f"{path}: damaged, or not an l2s model (VW's binary models cannot be read); train it again")
    try:
        document, arrays = _read_tensors(path)
        contents = json.loads(document, object_hook=lambda part: arrays[part["$array"]] if "$array" in part else part)
        version = contents.pop("version")
        if version == 1:
            contents, version = _from_format_1(contents), 2
    except (SafetensorError, KeyError, TypeError, ValueError, OSError) as error:
        raise damaged from error
    if version != VERSION:
        raise ModelError(f"{path}: written by a later l2s, in format {version}; upgrade l2s")
    return contents  # type: ignore[no-any-return]
