from desktop_app.project import reports_of
from tests.monkey import Monkey


def test_random_use_raises_nothing_and_leaves_no_stale_view(user, tmp_path):
    monkey = Monkey(user, tmp_path, seed=1)
    monkey.run(150)
    user.window.show_theme(False)
    assert {"click", "choose", "point", "undo", "load_example"} <= {entry.split()[0] for entry in monkey.log}


def test_random_use_of_the_report_dialog_can_be_saved_and_undone(user, tmp_path):
    user.open_example("causal", "gas-explosion")
    monkey, document = Monkey(user, tmp_path, seed=2), user.window.document
    for _ in range(25):
        monkey.log.append("report")
        monkey.report()
        while user.dialog:
            monkey.dismiss()
            user.settle()
    kept = document.reports
    monkey.save()
    user.settle()
    assert kept and reports_of(monkey.project) == kept
    while user.window.workspace.undo_stack.index() > 1:
        monkey.undo()
    assert not document.reports
