"""Take the manual's pictures again: `xvfb-run -a -s "-screen 0 1366x768x24" python -m tools.screenshots`."""

import importlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image

from algorithms.study import METHODS
from desktop_app import language
from desktop_app.application import application
from tests.driving import User

FOLDER = Path(__file__).resolve().parent.parent / "docs" / "images"
CHINESE_PAGES = (
    ("discriminant", "llobregat", "discriminant"),
    ("discriminant", "synthetic-gas", "discriminant-gas-logs"),
    ("prospectivity", "murchison", "prospectivity"),
    ("causal", "crashes", "causal"),
    ("causal", "gas-explosion", "risk"),
)
LAB_SHEET = """Stream sediments, batch 7 (synthetic)

Sample;Catchment;Date;Au;As;Cu;Pb
;;;ppm;ppm;ppm;ppm
001;North;14.03.2024;<0,01;12,5;41;18,2
002;north ;14.03.2024;0,04;31,0;n.d.;22,9
003;South;15.03.2024;0,12;88,4;1.204,5;40,1
004;South;15.03.2024;<0,01;9,7;37;-9999
005;East;16.03.2024;0,02;15,3;52;19,4
006;East;16.03.2024;0,31;140,2;96;61,0
"""


def take(user: User, folder: Path) -> None:
    sheet = Path(os.environ["FOOTWALL_HOME"], "sediments.csv")
    sheet.write_text(LAB_SHEET, encoding="utf-8")
    user.click("open data")
    user.give_files(sheet)
    user.dialog.resize(1000, 470)
    user.screenshot(folder / "import.png")


def take_risk_model(user: User, folder: Path) -> None:
    user.open_example("causal", "gas-explosion")
    user.screenshot(folder / "risk-network.png")


def take_chinese(folder: Path) -> None:
    language.use_language("zh")
    for method, example, page in CHINESE_PAGES:
        with fresh_user() as user:
            user.open_example(method, example)
            user.screenshot(folder / f"{page}.png")


@contextmanager
def fresh_user() -> Iterator[User]:
    with tempfile.TemporaryDirectory() as home:
        os.environ["FOOTWALL_HOME"] = home
        user = User()
        yield user
        user.leave()


def main() -> None:
    application()
    FOLDER.mkdir(exist_ok=True)
    for scenes in (
        take,
        take_risk_model,
        *(importlib.import_module(f"tools.screenshots_{name}").take for name in METHODS),
    ):
        with fresh_user() as user:
            scenes(user, FOLDER)
    take_chinese(FOLDER.parent / "zh" / "images")
    for picture in FOLDER.parent.rglob("*.png"):
        # A palette takes a third of the room, in git and in the bundle.
        Image.open(picture).convert("RGB").quantize(dither=Image.Dither.NONE).save(picture, optimize=True)


if __name__ == "__main__":
    main()
