"""In a pseudo-language every message is in brackets, so whatever is outside them has bypassed the catalogue."""

import gettext
import re
from functools import cache

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QTextDocumentFragment
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QGraphicsScene,
    QLabel,
    QLineEdit,
    QTabBar,
    QTableView,
    QWidget,
)

from algorithms.cache import forget_stages
from algorithms.discriminant import Selection
from algorithms.errors import InputError
from algorithms.messages import use_catalogue
from algorithms.notices import note
from tools import translations

# Symbols, units and the names of formats and methods are the same in every language.
UNTRANSLATED = (
    "Footwall BIC AIC BDeu RBF ROC km² df1 df2 MPa kPa cm³ gAPI min ohm ppm ppb "
    "Ctrl Shift Hu Chen and Huang Haworth Pixler English 简体中文"
)


@cache
def templates():
    return {form for text, _ in translations.templates() for form in (text if isinstance(text, tuple) else [text])}


class PseudoLanguage(gettext.NullTranslations):
    """Like a real catalogue, it knows only the templates that extraction finds."""

    def gettext(self, message):
        return f"⟦{message}⟧" if message in templates() else message

    def ngettext(self, one, many, count):
        return self.gettext(one if count == 1 else many)

    def pgettext(self, context, message):
        return self.gettext(message)


@pytest.fixture
def pseudo_language():
    forget_stages()
    use_catalogue(PseudoLanguage())
    yield
    use_catalogue(gettext.NullTranslations())
    forget_stages()


def words_outside_brackets(text):
    text = QTextDocumentFragment.fromHtml(text).toPlainText() if text.startswith("<") else text
    while (shorter := re.sub("⟦[^⟦⟧]*⟧", " ", text)) != text:
        text = shorter
    return set(re.findall(r"[^\W\d_][\w²-]{2,}", text))


def texts_in(window):
    for widget in filter(QWidget.isVisible, window.findChildren(QWidget)):
        if widget.objectName().startswith(("qt_", "Scroll")):
            continue
        yield from (widget.toolTip(), widget.accessibleName())
        if isinstance(widget, QLabel | QAbstractButton):
            yield widget.text()
        elif isinstance(widget, QLineEdit):
            yield widget.placeholderText()
        elif isinstance(widget, QComboBox):
            yield from map(widget.itemText, range(widget.count()))
        elif isinstance(widget, QTabBar):
            yield from map(widget.tabText, range(widget.count()))
        elif isinstance(widget, QTableView):
            model = widget.model()
            for column in range(model.columnCount()):
                yield model.headerData(column, Qt.Orientation.Horizontal)
                yield from (model.index(row, column).data() or "" for row in range(min(5, model.rowCount())))
    yield from (
        action.text() for action in window.findChildren(QAction) if not isinstance(action.parent(), QGraphicsScene)
    )


def users_words(bench):
    """Those in the study and in its tables."""
    tables = getattr(bench.inputs, "tables", None) or {"": bench.inputs.table}
    texts = [bench.study.model_dump_json(), *(table.frame.to_csv() for table in tables.values())]
    if network := getattr(bench.result, "network", None):
        texts.append(str(network.states))
    return set().union(*map(words_outside_brackets, texts))


@pytest.mark.parametrize(
    ("method", "example"),
    [("discriminant", "synthetic-gas"), ("prospectivity", "murchison"), ("causal", "crashes")],
)
def test_no_text_in_the_window_bypasses_the_catalogue(pseudo_language, user, method, example):
    bench = user.open_example(method, example)
    texts = {bench.result.answer, *(notice.text for notice in bench.result.notices)}
    for at in range(bench.tabs.count()):
        user.view(bench.tabs.widget(at).objectName())
        texts |= set(texts_in(user.window))
    allowed = set(UNTRANSLATED.split()) | users_words(bench)
    assert len(texts) > 150
    bypassing = sorted(text for text in texts if words_outside_brackets(text) - allowed)
    assert not bypassing, "\n".join(bypassing)


def test_notices_and_errors_are_rendered_when_they_are_shown(request):
    notice = note("Sorting")
    with pytest.raises(InputError) as refusal:
        Selection(f_enter=-1)
    assert "F to enter: it should be greater than" in str(refusal.value)
    request.getfixturevalue("pseudo_language")
    assert notice.text == "⟦Sorting⟧" and not words_outside_brackets(str(refusal.value))
