import numpy as np
import pytest
import rasterio
import shapely
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from algorithms.prospectivity.frontend import Page
from tests.algorithms.prospectivity.district import NORTH, WEST, write_points, write_vectors
from tests.ui.prospectivity.pointing import LEFT, click_at, drag, pixel
from ui.prospectivity.map.painting import TARGET, ramp
from ui.prospectivity.map.sheet import MapSheet


def click_entry(user, entries, text):
    item = entries.findItems(text, Qt.MatchFlag.MatchStartsWith)[0]
    entries.scrollToItem(item)
    box = entries.visualItemRect(item)
    QTest.mouseClick(entries.viewport(), LEFT, pos=QPoint(box.left() + 9, box.center().y()))
    user.settle()


def outlined_pixels(canvas):
    image = canvas.grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
    return int((np.frombuffer(image.constBits(), np.uint32) == int(f"ff{TARGET[1:]}", 16)).sum())


def test_the_example_opens_in_one_click_and_every_view_draws_in_both_themes(user):
    bench = user.open_example("prospectivity", "murchison")
    assert "of unseen deposits" in bench.banner.answer.text()
    for dark in (True, False):
        user.window.show_theme(dark)
        for title in ("test", "targets", "layers", "weights of evidence", "model", "data", "map"):
            user.view(title)
            user.window.grab()
    assert len(bench.test_view.table.frame) == 3 and len(bench.data_view.table.grid.frame) == 255
    assert not bench.sidebar.horizontalScrollBar().isVisible()


def test_a_whole_number_raster_must_be_given_a_kind(user, district):
    user.open_data("prospectivity", district.deposits_file, district.gravity_file, district.rock_file)
    assert not user.find("go ahead").isEnabled()
    user.choose("role of rock.tif", "Evidence: classes")
    user.click("go ahead")
    assert [(layer.name, layer.categorical) for layer in user.bench.result.stack.layers] == [
        ("rock", True),
        ("gravity", False),
    ]


def test_a_study_is_built_up_and_mended_from_its_messages(user, district):
    user.open_data("prospectivity", district.gravity_file)
    user.click("go ahead")
    assert "no known deposits to test it on" in user.bench.banner.answer.text()
    user.click("choose deposits")
    user.give_files(write_points(district.folder / "swapped.csv", district.points[:, ::-1]))
    user.accept_import()
    assert "look swapped" in user.bench.banner.problem.text()
    user.click("details of deposits")
    user.choose("x", "y")
    user.choose("y", "x")
    user.click("go ahead")
    assert len(user.bench.result.deposits.used) == 60


def test_a_vector_layer_is_kept_by_a_rule_and_remade_as_a_density(user, bench, district):
    lines = [shapely.LineString([(WEST + x, NORTH), (WEST + x, NORTH - 50_000)]) for x in (250, 30_250)]
    user.click("add files")
    user.give_files(write_vectors(district.folder / "faults.gpkg", lines, Type=["thrust", "normal"]))
    user.click("go ahead")
    assert bench.result.stack.layers[2].aligned.values[0, 60] == 0
    user.press("End", bench.evidence.entries)
    user.click("details of the layer")
    user.type("keep", 'Type = "thrust"')
    user.type("name", "<b>逆冲断层</b>")
    user.click("go ahead")
    assert bench.result.stack.layers[2].aligned.values[0, 60] == 30_000
    user.click("details of the layer")
    user.choose("make", "Their density")
    user.click("go ahead")
    assert bench.result.stack.layers[2].title == "<b>逆冲断层</b> (km/km²)"


def test_unticking_a_layer_is_undone(user, bench):
    click_entry(user, bench.evidence.entries, "rock")
    assert [layer.name for layer in bench.result.stack.layers] == ["gravity"]
    user.press("Ctrl+Z")
    assert len(bench.result.stack.layers) == 2 and bench.is_current


def test_the_map_draws_each_cell_in_its_place_and_a_click_gives_its_evidence(user, bench, district):
    view = bench.map_view
    canvas = view.canvases[0]
    for overlay in ("Known deposits", "Targets"):
        click_entry(user, view.overlays, overlay)
    click_entry(user, view.layers, "gravity")
    row, column = divmod(int(district.gravity.argmax()), 80)
    x, y = WEST + 500 * column + 250, NORTH - 500 * row - 250
    assert canvas.viewport().grab().toImage().pixel(pixel(canvas, x, y)) == ramp()[-1]
    click_at(user, canvas, x, y)
    assert view.cell.frame["Value"].astype(float).tolist() == pytest.approx(
        [district.gravity.max(), district.rock[row, column]], 1e-3
    )


def test_the_second_map_follows_the_first(user, bench):
    user.choose("second map", "Weights of evidence")
    first, second = bench.map_view.canvases
    whole, whole_second = first.box.viewRect(), second.box.viewRect()
    for key in ("+", "+", "Right"):
        user.press(key, first)
    assert first.box.viewRect().width() == pytest.approx(0.49 * whole.width(), 0.01)
    drag(user, second, (WEST + 20_000, NORTH - 25_000), (WEST + 24_000, NORTH - 25_000))
    # Under some fonts one map is a few pixels taller, so its top and height may differ.
    ours, theirs = ((*each.center().toTuple(), each.width()) for each in (first.box.viewRect(), second.box.viewRect()))
    assert ours == pytest.approx(theirs, abs=100)
    user.press("Home", first)
    assert second.box.viewRect().width() == pytest.approx(whole_second.width(), 0.01)


def test_one_threshold_moves_the_curves_the_map_and_the_targets(user, bench):
    model, before = bench.result.posterior, outlined_pixels(bench.map_view.canvases[0])
    user.view("test")
    view = bench.test_view
    drag(user, view.roc, (5, 30), (20, 30), release=False)
    assert view.success.line.value() == pytest.approx(20, abs=1) and bench.study.targets.top == 5
    assert view.bar.sentence.text().startswith(f"The top {view.success.line.value():.0f}")
    QTest.mouseRelease(view.roc.viewport(), LEFT, pos=pixel(view.roc, 20, 30))
    user.view("map")
    assert (
        bench.result.targets.table["Area (km²)"].sum() == pytest.approx(400, abs=25) and bench.result.posterior is model
    )
    assert outlined_pixels(bench.map_view.canvases[0]) > 1.5 * before > 0
    top = bench.study.targets.top
    user.press("Left", user.find("threshold"))
    assert bench.study.targets.top == top - 1


def test_a_click_on_a_target_zooms_there(user, bench):
    user.view("targets")
    view = bench.targets_view
    whole = view.canvas.box.viewRect().width()
    user.click_cell(view.table, 2, 0)
    shown, target = view.canvas.box.viewRect(), bench.result.targets.table.iloc[2]
    assert shown.contains(target["X"], target["Y"]) and shown.width() < 0.7 * whole


def test_dragging_the_contrast_line_sets_the_layers_threshold(user, bench):
    user.view("weights of evidence")
    plot, line = bench.weights_view.contrast.curve, bench.weights_view.contrast.line
    height = plot.plotItem.vb.viewRect().center().y()
    drag(user, plot, (line.value(), height), (0.2, height))
    assert bench.study.layers[0].pattern.threshold == pytest.approx(0.2, abs=0.03)
    assert bench.result.favourable(0) == f"> {bench.study.layers[0].pattern.threshold:.7g}"
    user.click("automatic threshold")
    assert bench.study.layers[0].pattern.threshold is None


def test_tenements_are_ranked(user, bench, district):
    boxes = [shapely.box(WEST + left, NORTH - 50_000, WEST + left + 10_000, NORTH) for left in (0, 10_000)]
    user.click("choose tenements")
    user.give_files(write_vectors(district.folder / "held.shp", boxes, Name=["E1", "E2"]))
    user.view("targets")
    user.choose("list", "Polygons")
    assert set(bench.targets_view.table.frame["Name"]) == {"E1", "E2"}


def test_the_map_on_show_is_exported_and_printed(user, bench, district, tmp_path):
    click_entry(user, bench.map_view.layers, "Percentile")
    for entry, name in (
        ("map on show as geotiff", "p.tif"),
        ("print ready map", "m.pdf"),
        ("print ready map", "m.png"),
    ):
        user.drop_down("export", entry)
        if entry == "print ready map":
            user.click("go ahead")
        user.give_files(tmp_path / name)
    with rasterio.open(tmp_path / "p.tif") as written:
        assert written.read(1).max() == 100
    assert (tmp_path / "m.pdf").read_bytes().startswith(b"%PDF") and QImage(str(tmp_path / "m.png")).width() > 1900


def test_a_chain_is_built_previewed_and_undone(user, bench, district):
    user.view("evidence")
    view = bench.evidence_view
    user.drop_down("derive", "upward")
    user.drop_down("add a step", "calculate")
    user.type("formula", "gravity - value")
    residual = view.shown.evidence.aligned.values[:]
    click_entry(user, view.steps, "Upward")
    np.testing.assert_allclose(view.shown.evidence.aligned.values[:] + residual, district.gravity, atol=1e-5)
    user.press("Ctrl+Z")
    assert bench.study.layers[2].recipe.steps[1].formula == "value"


def test_a_membership_is_dragged_over_its_histogram(user, bench):
    user.click("remove deposits")
    user.view("evidence")
    plot = bench.evidence_view.curve
    drag(user, plot, (plot.lines[1].value(), 0.5), (0.5, 0.5))
    assert bench.study.layers[0].membership.good == pytest.approx(0.5, abs=0.06) and bench.is_current


def test_an_exclusion_is_drawn_against_a_pinned_run(user, bench):
    user.click("pin")
    user.click("hillshade")
    user.drop_down("draw", "exclusion")
    for east, south in ((5_000, 5_000), (25_000, 5_000), (5_000, 25_000)):
        click_at(user, bench.map_view.canvases[0], WEST + east, NORTH - south)
    user.click("finish drawing")
    assert bench.result.stack.km2 == pytest.approx(2000 - 200, abs=10) and "pinned run" in bench.banner.answer.text()


def test_a_target_is_named_in_its_table(user, bench):
    user.view("targets")
    table = bench.targets_view.table
    user.click_cell(table, 1, 1, double=True)
    user.type(table.findChild(QLineEdit), "Red Hill", Qt.Key.Key_Return)
    user.press("Right", user.find("threshold"))
    assert table.frame["Name"][1] == "Red Hill"


def test_a_sheet_is_printed_to_scale(user, bench, tmp_path):
    sheet = MapSheet(bench.result, "posterior", (), page=Page(size="A3", scale=250_000))
    sheet.write(tmp_path / "map.png")
    image = QImage(str(tmp_path / "map.png"))
    across = [image.pixel(x, image.height() // 2) for x in range(image.width())]
    metres = np.isin(across, ramp()).sum() / image.dotsPerMeterX()
    assert metres == pytest.approx(40_000 / 250_000, rel=0.01)


def test_the_look_and_the_page_are_saved_without_another_analysis(user, bench, tmp_path):
    targets = bench.result.target_list
    user.choose("colours", "Grey")
    user.click("hillshade")
    user.drop_down("export", "print ready map")
    user.type("title", "Red Hill")
    user.click("go ahead")
    user.give_files(tmp_path / "map.pdf")
    assert bench.is_current and bench.result.target_list is targets
    study = user.save_and_reopen(tmp_path / "look.footwall")[0]
    assert (study.appearance.colours, study.appearance.hillshade, study.page.title) == ("CET-L1", True, "Red Hill")
    user.press("Ctrl+Z")
    user.press("Ctrl+Z")
    assert not user.find("hillshade").isChecked() and not bench.map_view.canvases[0].appearance.hillshade


def test_one_commodity_is_chosen_as_the_deposits_are_added(user, bench, district):
    user.click("remove deposits")
    user.click("choose deposits")
    user.give_files(write_points(district.folder / "sites.csv", district.points, Commodity=["Au", "Au", "Fe"] * 20))
    user.accept_import()
    user.choose("part of sites.csv", 'Commodity = "Au" (40)')
    user.click("go ahead")
    assert len(bench.result.deposits.used) == 40
