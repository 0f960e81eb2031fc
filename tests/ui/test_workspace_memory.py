import gc
import weakref

from algorithms.prospectivity import Study
from ui.work.workspace import Workspace


def test_a_drag_keeps_none_of_the_studies_that_it_passed_through(qapp):
    workspace, passed = Workspace(), []
    for top in range(1, 7):
        study = Study().edit_at("targets.top", top)
        passed.append(weakref.ref(study))
        workspace.edit("prospectivity", "Move the threshold", study, "drag")
    gc.collect()
    assert [each().targets.top for each in passed if each()] == [6]
    workspace.undo_stack.undo()
    assert workspace.studies == {}
    workspace.runner.shut_down()
