"""Users' text in XML and HTML."""

import html
import re

_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_KEPT_IN_ATTRIBUTES = str.maketrans({"\n": "&#10;", "\r": "&#13;", "\t": "&#9;"})


class Markup(str):
    """Already escaped."""


def legal(text: str) -> str:
    """With a space for each character that XML cannot hold."""
    return _FORBIDDEN.sub(" ", text)


def escaped(value: object) -> str:
    if isinstance(value, Markup):
        return value
    return html.escape(legal(str(value))).translate(_KEPT_IN_ATTRIBUTES)


def tag(name: str, /, *children: object, **attributes: object) -> Markup:
    """An element. `class_` is written class and `data_sign` data-sign; an attribute that is None is left out."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escaped(round(value, 2) if isinstance(value, float) else value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return Markup(f"<{name}{written}>{''.join(map(escaped, children))}</{name}>")


def block(name: str, /, *children: object, **attributes: object) -> Markup:
    """An element with each child on a line of its own."""
    return tag(name, Markup("".join(f"\n{escaped(child)}" for child in children if child) + "\n"), **attributes)
