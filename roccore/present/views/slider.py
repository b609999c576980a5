"""The base of the views in which something other than a threshold is dragged along the x axis."""

from abc import abstractmethod
from collections.abc import Sequence

from roccore.present.plot.figure import Layer
from roccore.present.plot.viewport import Range, Viewport
from roccore.present.views.scene import Scene
from roccore.settings import Settings
from roccore.tasks import cached


class SliderScene(Scene):
    """A handle follows the pointer from stop to stop. Its change needs the data, so it is made when the drag ends."""

    @cached
    def home(self) -> tuple[Range, Range]:
        return self.limits if self.message else self.default_ranges

    @property
    @abstractmethod
    def handles(self) -> Sequence[float]:
        """Where they are now. The keys move the first."""

    @property
    @abstractmethod
    def stops(self) -> Sequence[float]:
        """Where a handle can go, ascending."""

    @abstractmethod
    def handle_layers(self, viewport: Viewport, dragged: tuple[float, float] | None = None) -> list[Layer]:
        """`dragged` is a handle, and the stop that it is on its way to."""

    @abstractmethod
    def moved(self, settings: Settings, handle: float, stop: float) -> Settings: ...
