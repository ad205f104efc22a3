"""Ready-made queries, one a file beside this one, in the order of their numbers."""

import shlex
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files


@dataclass(frozen=True)
class Recipe:
    """One question. Its three queries give the same columns and rows."""

    name: str
    title: str
    about: str
    near: Mapping[str, str]  # the parameters that take words, with an example of each
    parameters: Mapping[str, str]  # those that take a value, likewise
    neo4j: str
    ladybug: str
    sparql: str

    def command(self, language: str) -> str:
        given = (("--near", self.near), ("--param", self.parameters))
        options = [
            f"{option} {name}={shlex.quote(value)}" for option, values in given for name, value in values.items()
        ]
        return " ".join(["knockon", language, self.name, *options])


@cache
def recipes() -> Mapping[str, Recipe]:
    found = {}
    for file in sorted(files(__name__).iterdir(), key=lambda file: file.name):
        if file.name.endswith(".toml"):
            name, fields = file.name.removesuffix(".toml").partition("-")[2], tomllib.loads(file.read_text("utf-8"))
            dialects = dict.fromkeys(("neo4j", "ladybug"), fields.pop("cypher", None))
            examples = {kind: fields.pop(kind, {}) for kind in ("near", "parameters")}
            found[name] = Recipe(name, **examples, **dialects | fields)
    return found
