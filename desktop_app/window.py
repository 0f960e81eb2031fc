"""The main window."""

from desktop_app.shell.base_window import BaseWindow
from desktop_app.shell.menus import Menus


class MainWindow(BaseWindow):
    def __init__(self) -> None:
        super().__init__()
        Menus(self)
