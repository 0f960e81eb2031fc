"""Coverage-guided fuzzing of a network parser. Needs atheris.

    python -m tools.fuzz_networks bif|hugin|xmlbif|xdsl CORPUS_FOLDER -max_total_time=600

A text must be refused with an `InputError`, or give a network whose rows add up to 1 and which can be written
and read again. Put sample files in the corpus folder; one is added.
"""

import importlib
import sys
from pathlib import Path

import atheris
import numpy as np

with atheris.instrument_imports(include=["algorithms", "lark"]):
    import lark  # noqa: F401

    from algorithms.errors import InputError
    from algorithms.network.graph import Network

SAMPLE = Network(
    ("Wet road", "skid"),
    (("< 2", "≥ 2"), ("no", "yes")),
    ((), (0,)),
    (np.array([0.7, 0.3]), np.array([[0.9, 0.1], [0.4, 0.6]])),
    {"Wet road": (0, 0), "skid": (200, 50)},
)


def main(format_name: str, corpus: str, *options: str) -> None:
    module = importlib.import_module(f"algorithms.io.networks.{format_name}")
    Path(corpus).mkdir(parents=True, exist_ok=True)
    (Path(corpus) / "sample").write_text(module.write(SAMPLE), encoding="utf-8")
    np.seterr(over="raise", invalid="raise", divide="raise")

    def try_input(content: bytes) -> None:
        try:
            network = module.read(content.decode(errors="replace"))
        except InputError:
            return
        assert all(np.allclose(table.sum(axis=-1), 1) for table in network.tables)
        again = module.read(module.write(network))
        assert sorted(table.shape for table in again.tables) == sorted(table.shape for table in network.tables)

    atheris.Setup([sys.argv[0], corpus, "-timeout=60", "-max_len=4096", *options], try_input)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
