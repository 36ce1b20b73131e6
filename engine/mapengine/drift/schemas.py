"""Reads upstream's schema as the shape of a source, so that a mapping can be checked before any data exists."""

import importlib
import json
import os
import re
import sys
from collections.abc import Iterator
from typing import Any

from ..diagnostics import MappingError, Problem, format_display_path
from ..readers.profiler import FieldProfile
from ..runtime.codes import Code
from ..runtime.paths import ANY_KEY, EACH_ELEMENT, FieldPath
from ..runtime.values import NO_VALUE, get_json_type
from .shape import MANY, FieldBaseline, SchemaBaseline

_MOST_PATHS = 50_000
_CLASS = re.compile(r"([A-Za-z_][\w.]*):([A-Za-z_][\w.]*)")


def shape_of_schema(given: str) -> SchemaBaseline:
    """`given` is a JSON Schema file, or `package.module:Model`. Only the user names one, since importing runs code."""
    try:
        if (named := _CLASS.fullmatch(given)) and not os.path.exists(given):
            root = _schema_of_class(*named.groups())
        else:
            with open(given, "rb") as stream:
                root = json.load(stream)
        schema = _Schema(root)
        is_list = isinstance(root, dict) and root.get("type") == "array"
        schema.describe(root["items"] if is_list else root, (), True, ())
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        problem = Problem(
            f"Cannot load the schema: {reason}.", location=format_display_path(given), code=Code.SOURCE_SCHEMA_INVALID
        )
        raise MappingError([problem]) from None
    return schema.shape()


def _schema_of_class(module: str, name: str) -> Any:
    sys.path.insert(0, os.getcwd())
    try:
        found: Any = importlib.import_module(module)
        for step in name.split("."):
            found = getattr(found, step)
        if hasattr(found, "model_json_schema"):
            return found.model_json_schema()
        import msgspec

        return msgspec.json.schema(found, schema_hook=lambda unknown: {})
    except Exception as error:  # upstream's module can raise anything
        raise ValueError(f"{type(error).__name__}: {error}") from None
    finally:
        sys.path.remove(os.getcwd())


class _Schema:
    def __init__(self, root: Any) -> None:
        self.root, self.paths_left = root, _MOST_PATHS
        self.paths: dict[FieldPath, FieldBaseline] = {}
        # The paths at which any text is allowed, and the objects in which any key is.
        self._free_text: set[FieldPath] = set()

    def describe(self, schema: Any, path: FieldPath, is_required: bool, following: tuple[str, ...]) -> None:
        facts = self.paths.setdefault(path, FieldBaseline(MANY * (4 if is_required else 3), MANY * 4))
        for each, through in self._alternatives(schema, following):
            listed = each.get("enum", [each["const"]] if "const" in each else [])
            named = each.get("type", ["object"] if "properties" in each else [])
            types = {name.replace("integer", "number") for name in ([named] if isinstance(named, str) else named)}
            facts.types |= types or set(map(get_json_type, listed))
            facts.words = (facts.words or set()) | {word for word in listed if isinstance(word, str)} or None
            self._free_text |= {path} if "string" in types and not listed else set()
            if facts.default is NO_VALUE and isinstance(each.get("default"), str | int | float):
                facts.default = each["default"]
            for key, inner in each.get("properties", {}).items():
                self.describe(inner, (*path, key), key in each.get("required", ()), through)
            if isinstance(each.get("items"), dict):
                self.describe(each["items"], (*path, EACH_ELEMENT), True, through)
            if isinstance(others := each.get("additionalProperties"), dict) and "properties" not in each:
                self.describe(others, (*path, ANY_KEY), True, through)

    def shape(self) -> SchemaBaseline:
        """As if one record had every field."""
        shape = SchemaBaseline(self.paths)
        for path, facts in self.paths.items():
            facts.words = None if path in self._free_text else facts.words
            facts.seen = FieldProfile()
            facts.seen.type_counts.update(facts.types)
            facts.seen.enum_counts.update(facts.words or ())
        for path in self.paths:
            if keys := tuple(shape.keys_in(path)):
                self.paths[path].seen.key_sets[keys] = 1
        return shape

    def _alternatives(self, schema: Any, following: tuple[str, ...]) -> Iterator[tuple[Any, tuple[str, ...]]]:
        self.paths_left -= 1
        if self.paths_left < 0:
            raise ValueError(f"it describes more than {_MOST_PATHS:,} paths")
        if not isinstance(schema, dict):
            return
        yield schema, following
        if (reference := schema.get("$ref")) and reference not in following:
            if not reference.startswith("#"):
                raise ValueError(f"the external reference {reference} is not supported")
            target = self.root
            for step in reference.split("/")[1:]:
                target = target[step.replace("~1", "/").replace("~0", "~")]
            yield from self._alternatives(target, (*following, reference))
        for inner in (inner for keyword in ("anyOf", "oneOf", "allOf") for inner in schema.get(keyword, ())):
            yield from self._alternatives(inner, following)
