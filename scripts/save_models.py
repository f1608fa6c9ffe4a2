"""Add the models that tests/saved_models/ lacks for the current file format: `python -m scripts.save_models`.

Each is kept with its input and its predictions. Never replace one: they prove that old models still open.
"""

from l2s_cli.runtime import model_file
from l2s_cli.runtime.model import Model
from scripts.files import CHECKOUT
from scripts.kinds import KINDS

FOLDER = CHECKOUT / "tests" / "saved_models" / f"format-{model_file.VERSION}"
RAW_TEXT = "raw.txt"  # The input to prediction, where that is not the training data.

if __name__ == "__main__":
    for name, kind in KINDS.items():
        if not (folder := FOLDER / name).exists():
            contents = kind.train(kind.text()).contents()
            predictions = kind.run(Model({}, contents), kind.raw_text.encode() or kind.text(), training=False)
            folder.mkdir(parents=True)
            if kind.raw_text:
                (folder / RAW_TEXT).write_bytes(kind.raw_text.encode())
            model_file.write(str(folder / "saved.model"), contents)
            (folder / kind.file_name).write_bytes(kind.text())
            (folder / "predictions").write_bytes(predictions)
