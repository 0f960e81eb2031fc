"""Coverage-guided fuzzing of the table reader, the formula language and the project file. Needs atheris.

python -m tools.fuzz_tables table|formula|project CORPUS_FOLDER -max_total_time=600

Anything but a result or a FootwallError is a fault.
"""

import contextlib
import os
import sys
import tempfile
import zipfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["algorithms", "desktop_app"], enable_loader_override=False):
    import algorithms.io.delimited
    import algorithms.io.well_logs  # noqa: F401

    from algorithms.errors import FootwallError
    from algorithms.study import METHODS, method
    from algorithms.tables import DeclareMissing, TableSource, load_table
    from algorithms.tables.profiles import profile_columns
    from algorithms.tables.steps.formula import evaluate
    from desktop_app.project import MANIFEST, open_project, save_project

TABLES = (
    "Title\n\nid;Au, ppm;when\n;ppm;\n001;<0,01;05/03/2024\n002;1.234,5;25/11/2024 5:30 pm\nTotal;3;\n",
    'a,b,,a\n"x\ny",-999.25,12%,n.d.\nOil ,(5),13 %,NA\noil,1e3,?,2024-01-02\n',
    "~V\nVERS. 2.0 :\nWRAP. NO :\n~W\nNULL. -1 :\nWELL. A :\n~C\nDEPT.m :\nGR. :\n~A\n1 2\n3 -1\n",
    "  x   y\n 1.5  2\n 3  4\n",
)
FORMULAS = (
    'if(k in ("a", "b") and not x > 1e3, hour(t), -[y z]^2) / 0',
    'max(ln(x), 2) <> y z or d >= "2024-01-01"',
    "weekday(d) + minute(d) + missing(k) + month(45000)",
)


def fuzz_table(folder: Path):
    def run(data: bytes) -> None:
        (folder / "table.txt").write_bytes(data)
        source = TableSource.of(folder / "table.txt")
        profile_columns(source)
        load_table(source.then(DeclareMissing(codes=("?", "1"))))

    return run, [text.encode() for text in TABLES]


def fuzz_formula(folder: Path):
    table = load_table(TableSource.of_text("x,y z,k,d,t\n1,0,a,2024-01-31,17:45\n,2,,,\n-3,4,b,2023-05-06,0930\n"))
    return lambda data: evaluate(data.decode(errors="replace"), table), [text.encode() for text in FORMULAS]


def fuzz_project(folder: Path):
    path, seeds = folder / "a.footwall", []
    for name in METHODS:
        for example in method(name).EXAMPLES.values():
            save_project({name: example()}, path)
            with zipfile.ZipFile(path) as archive:
                seeds.append(b"".join(archive.read(MANIFEST).split()))

    def run(data: bytes) -> None:
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr(MANIFEST, data)
        if data.startswith(b"PK"):
            path.write_bytes(data)
        open_project(path)

    run(b'{"format": 1, "studies": {}}')
    return run, [*seeds, path.read_bytes()]


def main() -> None:
    target, corpus = sys.argv.pop(1), Path(sys.argv[1])
    with tempfile.TemporaryDirectory() as home:
        os.environ["FOOTWALL_HOME"] = home
        run, seeds = {"table": fuzz_table, "formula": fuzz_formula, "project": fuzz_project}[target](Path(home))
        corpus.mkdir(exist_ok=True)
        for number, seed in enumerate(seeds):
            (corpus / f"seed-{number}").write_bytes(seed)

        def try_input(data: bytes) -> None:
            with contextlib.suppress(FootwallError):
                run(data)

        atheris.Setup(sys.argv, try_input)
        atheris.Fuzz()


main()
