"""Adds the Train panel and the model manager."""

from functools import cached_property

from sketchdesk.ui.features.train.corrections import Corrections
from sketchdesk.ui.features.train.models import ModelManager
from sketchdesk.ui.features.train.panel import TrainPanel
from sketchdesk.ui.features.train.training import Training
from sketchdesk.ui.workbench import Action, Workbench, always


class Train:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self.training = Training(bench.session, bench.window)
        corrections = Corrections(bench.session, self.training)
        tip = "Keep this rough and its finished ink, for the next model that you train"
        learn = Action("learn", "Learn from M&y Corrections", corrections.add, tip=tip, enabled=corrections.can_add)
        bench.add_section("Clean", learn)
        bench.add_section("File", Action("models", "Mo&dels…", lambda: self.models.offer(), enabled=always))
        bench.tabs["Train"] = self.panel = TrainPanel(bench.session, self.training, bench.actions["models"])
        self.training.improved.connect(lambda: bench.editor.models_changed.emit())
        bench.editor.models_changed.connect(self.panel.setup.list_recipes)
        bench.started.connect(self._find_earlier_run)
        bench.closed.connect(self.training.release)

    @cached_property
    def models(self) -> ModelManager:
        manager = ModelManager(self._bench.session, self.training, self._bench.window)
        manager.changed.connect(lambda: self._bench.editor.models_changed.emit())
        return manager

    def _find_earlier_run(self) -> None:
        self.training.find_earlier_run()
        if (plan := self.training.plan) and not plan.is_finished:
            self._bench.session.status_message.emit(
                f"“{plan.name}” is not fully trained. The Train panel can resume it."
            )
