"""Files that ship with SketchDesk."""

from pathlib import Path

MODELS = Path(__file__).parent / "models"
SAMPLE_PAGE = Path(__file__).parent / "samples" / "sample.jpg"
APP_ICON = Path(__file__).parent / "icons" / "sketchdesk.svg"
