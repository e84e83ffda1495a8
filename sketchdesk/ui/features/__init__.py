"""A folder for each feature, with its actions, tools, panel and dialogs. No feature imports another."""

from sketchdesk.ui.features.chapter.feature import Chapter
from sketchdesk.ui.features.clean.feature import Clean
from sketchdesk.ui.features.colour.feature import Colour
from sketchdesk.ui.features.draw.feature import Draw
from sketchdesk.ui.features.files.feature import Files
from sketchdesk.ui.features.layers.feature import Layers
from sketchdesk.ui.features.page.feature import Page
from sketchdesk.ui.features.select.feature import Select
from sketchdesk.ui.features.train.feature import Train
from sketchdesk.ui.features.translate.feature import Translate
from sketchdesk.ui.features.view.feature import View
from sketchdesk.ui.workbench import Feature

# Within a menu, a toolbar or the tabs, their contributions come in this order.
FEATURES: tuple[Feature, ...] = (Files, Draw, Select, View, Layers, Clean, Colour, Chapter, Page, Translate, Train)
