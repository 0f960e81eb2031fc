from tests.monkey import Monkey


def test_random_use_raises_nothing_and_leaves_no_stale_view(user, tmp_path):
    monkey = Monkey(user, tmp_path, seed=1)
    monkey.run(150)
    user.window.show_theme(False)
    assert {"click", "choose", "point", "undo", "load_example"} <= {entry.split()[0] for entry in monkey.log}
