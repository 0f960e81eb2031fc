import numpy as np
from PySide6.QtWidgets import QWidget

from desktop_app.application import application
from ui.plots.pictures import picture_of


def test_a_picture_at_a_fractional_scale_is_painted_to_its_last_row():
    application(off_screen=True)
    widget = QWidget()
    widget.resize(101, 33)
    np.random.default_rng(0).integers(0, 2**32, 152 * 50, np.uint32)  # Leaves noise in freed memory.
    image = picture_of(widget, 1.5)
    assert len(np.unique(np.frombuffer(image.constBits(), np.uint32))) == 1
