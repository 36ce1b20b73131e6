"""Describes the differences between the schema baselines in two shape files."""

from collections.abc import Iterator

from ..common.json_codec import encode_json
from ..compiler.program import Program
from ..docs.markup import format_code
from ..drift.baseline import Baselines, migrate_baselines
from ..drift.shape import FieldBaseline, SchemaBaseline
from ..runtime.paths import FieldPath, format_path
from ..runtime.values import NO_VALUE, add_article

# A shape file stores a private key or enum value as a hash with this prefix.
_HASH_PREFIX = "#"
_PRESENCE_PHRASES = {
    "always": "in every record",
    "mostly": "in most records",
    "sometimes": "in some records",
    "never": "in no record",
}


def describe_baseline_changes(old: Baselines | None, new: Baselines | None, program: Program) -> Iterator[list[str]]:
    """Yield the table row (source, field, description) of each change, or none if either side has no shape file.

    A field that a `formerly` entry of `program` moves is compared under its current path.
    """
    if old is None or new is None:
        return
    old_baselines = migrate_baselines(old, program)
    new_baselines = migrate_baselines(new, program)
    for source_name in new_baselines | old_baselines:
        old_baseline = old_baselines.get(source_name, SchemaBaseline())
        new_baseline = new_baselines.get(source_name, SchemaBaseline())
        for description in _describe_file_changes(old_baseline, new_baseline):
            yield [source_name, "(files)", description]
        for path in new_baseline.paths | old_baseline.paths:
            # The fields inside an added or removed object are not listed separately.
            if not path or not old_baseline.get(path[:-1]) or not new_baseline.get(path[:-1]):
                continue
            if description := _describe_field_change(old_baseline.get(path), new_baseline.get(path)):
                yield [source_name, _format_field_name(path), description]


def _describe_file_changes(old: SchemaBaseline, new: SchemaBaseline) -> Iterator[str]:
    for layout in sorted(new.layouts - old.layouts):
        yield f"New file layout: {format_code(layout)}."
    if new.strangers - old.strangers:
        yield "Some unmatched files that resemble this source are now accepted as unrelated."


def _format_field_name(path: FieldPath) -> str:
    if str(path[-1]).startswith(_HASH_PREFIX):
        return f"a private key in {format_code(format_path(path[:-1]) or '@')}"
    return format_code(format_path(path))


def _describe_field_change(old: FieldBaseline | None, new: FieldBaseline | None) -> str:
    """Return sentences that describe how a field changed, or "" if it did not."""
    if old and new:
        return " ".join(_describe_constraint_changes(old, new))
    if new:
        return f"Added: {_format_types(new.types) or 'a value'}, {_PRESENCE_PHRASES[new.presence]}."
    return "Removed." if old else ""


def _describe_constraint_changes(old: FieldBaseline, new: FieldBaseline) -> Iterator[str]:
    if old.types and new.types - old.types:
        yield f"Can now also be {_format_types(new.types - old.types)}."
    if old.presence != new.presence:
        yield f"Now {_PRESENCE_PHRASES[new.presence]}; it was {_PRESENCE_PHRASES[old.presence]}."
    if added_values := sorted((new.words or set()) - (old.words or set())):
        yield f"Can now also be {', '.join(map(_format_enum_value, added_values))}."
    if old.range and new.range and old.range != new.range:
        yield f"Ranges from {_format_range(new.range)}; it was {_format_range(old.range)}."
    if new.default is not NO_VALUE and new.default != old.default:
        yield f"Its default is now {format_code(encode_json(new.default).decode())}."


def _format_types(type_names: set[str]) -> str:
    return " or ".join(map(add_article, sorted(type_names)))


def _format_enum_value(value: str) -> str:
    return "a private value" if value.startswith(_HASH_PREFIX) else format_code(value)


def _format_range(bounds: tuple[float, float]) -> str:
    minimum, maximum = bounds
    return f"{minimum:g} to {maximum:g}"
