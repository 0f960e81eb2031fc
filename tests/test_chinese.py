import gettext
import json
import re
from string import Formatter

import pytest

import resources
from algorithms.messages import sentences
from algorithms.phrases import listed
from desktop_app import language
from tools.translations import templates
from ui.work.files import preferences

HAN = re.compile("[\u4e00-\u9fff]")


@pytest.fixture(autouse=True)
def english_afterwards():
    yield
    language.use_language("en")


@pytest.fixture
def samples(tmp_path):
    path = tmp_path / "samples.csv"
    path.write_text("Rock,Cu\n" + "".join(f"{'ab'[i % 2]},{i % 7 + 20 * (i % 2) + 0.5}\n" for i in range(40)))
    return path


def placeholders(template):
    return {(name, spec) for _, name, spec, _ in Formatter().parse(template) if name}


def test_every_message_is_translated_with_the_same_placeholders():
    class Missing(gettext.NullTranslations):
        def gettext(self, *_):
            return None

        ngettext = pgettext = gettext

    with (resources.LOCALE / "zh_CN.mo").open("rb") as file:
        catalogue = gettext.GNUTranslations(file)
    catalogue.add_fallback(Missing())
    wrong = []
    for english, context in templates():
        if isinstance(english, tuple):
            english, chinese = english[1], catalogue.ngettext(*english, 2)
        else:
            chinese = catalogue.pgettext(context, english) if context else catalogue.gettext(english)
        if not chinese or placeholders(chinese) != placeholders(english):
            wrong.append(english)
    assert not wrong, "Run python -m tools.translations, translate, and run it again:\n" + "\n".join(wrong)


def test_chinese_changes_the_answer_but_no_key_or_figure(footwall, samples):
    english, chinese = (
        json.loads(footwall("discriminant", samples, "--class", "Rock", "--json", "--language", code)[1])
        for code in ("en", "zh")
    )
    assert HAN.search(chinese["answer"]) and not HAN.search(english["answer"])

    def without_text(value):
        if isinstance(value, dict):
            return {key: without_text(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(without_text, value))
        return None if isinstance(value, str) else value

    assert without_text(chinese) == without_text(english)


def test_the_language_follows_the_system_unless_one_is_given(footwall, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "zh_CN")
    assert "没有项目" in footwall("run", "absent.footwall")[2]
    assert "There is no project" in footwall("--language", "en", "run", "absent.footwall")[2]
    code, _, error = footwall("--language", "fr", "run", "absent.footwall")
    assert code == 2 and "en or zh" in error


def test_help_and_usage_errors_are_in_chinese(footwall):
    code, shown, _ = footwall("--language", "zh", "classify", "--help")
    assert code == 0 and "用法：" in shown and "[必填]" in shown
    assert not re.search("Usage|Arguments|Options|default|required|Show this", shown)
    code, _, error = footwall("--language", "zh", "discriminant", "absent.csv")
    assert code == 2 and "缺少选项 '--class'" in error
    assert "Missing option '--class'" in footwall("discriminant", "absent.csv")[2]


def test_chinese_lists_and_sentences_take_chinese_punctuation():
    language.use_language("zh")
    assert str(listed(["Cu", "Pb", "Zn"])).startswith("Cu、Pb")
    assert str(sentences("一。", "Two.", "三。")) == "一。Two. 三。"


def test_the_manual_opens_in_chinese_and_keeps_the_untranslated_pages(user):
    language.use_language("zh")
    user.open_example("discriminant", "llobregat")
    user.press("F1")
    manual = user.window.manual
    assert manual.browser.toPlainText().startswith("逐步判别")
    manual.turn_to("discriminant-method.md")
    assert "Wilks" in manual.browser.toPlainText()


def test_a_language_chosen_in_the_menu_is_kept_and_reaches_reports(user):
    user.pick("view", "zh")
    assert preferences().value("language") == language.for_reports == "zh"
    assert language.current == "en"
