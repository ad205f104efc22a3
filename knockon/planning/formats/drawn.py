"""What the readers of map files give, before it is checked."""

from dataclasses import dataclass, field
from xml.etree.ElementTree import Element, fromstring


@dataclass(frozen=True)
class Drawn:
    """An arrow, with its sign and weight as the file spells them."""

    cause: str
    effect: str
    sign: object = None
    weight: object = None
    note: str = ""
    label: object = None  # which may give the sign, or be anything else
    contested: object = None
    line: int | None = None


@dataclass(frozen=True)
class Sketch:
    names: list[str] = field(default_factory=list)  # including nodes with no arrow
    arrows: list[Drawn] = field(default_factory=list)


def xml_tree(text: str) -> Element:
    """With tags in no namespace. FreeMind writes &nbsp; without declaring it."""
    root = fromstring(text.lstrip().replace("&nbsp;", "&#160;"))
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root
