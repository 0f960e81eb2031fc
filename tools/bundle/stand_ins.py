"""Runs first in a bundle. Libraries import these large modules at once, but Footwall never makes them call one."""

import sys
from types import ModuleType

# pyqtgraph's drawing by OpenGL, and SciPy's linear programming, samplers and the like.
LEFT_OUT = (
    "PySide6.QtOpenGL",
    "PySide6.QtOpenGLWidgets",
    "scipy.optimize._highspy._core",
    "scipy.optimize._highspy._highs_options",
    "scipy.interpolate._rbfinterp_pythran",
    "scipy.linalg._decomp_interpolative",
    "scipy.linalg._linalg_pythran",
    "scipy.optimize._group_columns",
    "scipy.stats._qmc_cy",
    "scipy.stats._stats_pythran",
    "scipy.stats._unuran.unuran_wrapper",
)


class StandIn(ModuleType):
    def __getattr__(self, name: str) -> type:
        if name.startswith("__"):
            raise AttributeError(name)

        def refuse(*_: object, **__: object) -> None:
            raise ImportError(f"{self.__name__} is not in this bundle.")

        return type(name, (), {"__init__": refuse})


if __name__ == "__main__":
    sys.modules.update({name: StandIn(name) for name in LEFT_OUT})
