"""A picture for a briefing."""

from knockon.planning.drawing.svg import drawing
from knockon.planning.formats.format import Format

FORMAT = Format("svg", (".svg",), "image/svg+xml", lambda chart: [drawing(chart), "\n"])
