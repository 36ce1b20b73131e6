"""Abstract values: what is known about a value before any data is read, namely the input paths that feed it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..runtime.paths import ANY_KEY, EACH_ELEMENT, FieldPath, PathStep, steps_match
from .ordered_set import OrderedFrozenSet

# The names of the pseudo-sources. The prefixes are followed by the name of a source and of an output.
PARAMS_SOURCE = "params"
FILE_PREFIX = "file of "
OUTPUT_PREFIX = "output of "


class Origin(NamedTuple):
    """A path in the records of a source, or in a pseudo-source: the parameters, a file's attributes or an output."""

    source: str
    path: FieldPath


class PathValue(NamedTuple):
    """The unchanged value at `path` in a record of `source`."""

    source: str
    path: FieldPath
    # True if the whole record is loaded, and False if only its projection for planning is.
    loaded: bool = False

    @property
    def origin(self) -> Origin:
        return Origin(self.source, self.path)


class FileValue(NamedTuple):
    """A file of `source`."""

    source: str


class ListValue(NamedTuple):
    """An array that the mapping builds."""

    element: "AbstractValue"


class ObjectValue(NamedTuple):
    """An object that the mapping builds. `ANY_KEY` stands for a computed key."""

    members: tuple[tuple[PathStep, "AbstractValue"], ...]


class ComputedValue(NamedTuple):
    """A new value that is computed from `origins`."""

    origins: frozenset[Origin]
    # For the result of `rest`, the object that it is a part of.
    rest_subject: "AbstractValue" = frozenset()
    # The origins whose enum value it still is, at most in another case.
    enum_origins: frozenset[Origin] = frozenset()


Alternative = PathValue | FileValue | ListValue | ObjectValue | ComputedValue
# The alternatives that a value can be, in the order of mention. A constant depends on no input, and so has none.
AbstractValue = frozenset[Alternative]
CONSTANT: AbstractValue = OrderedFrozenSet()


def make_value(alternative: Alternative) -> AbstractValue:
    return OrderedFrozenSet([alternative])


def make_list_value(element: AbstractValue) -> AbstractValue:
    return make_value(ListValue(element))


def make_computed_value(operands: AbstractValue) -> AbstractValue:
    return make_value(ComputedValue(find_origins(operands)))


def merge_values(values: Iterable[AbstractValue]) -> AbstractValue:
    """Return the value that can be any of `values`."""
    return OrderedFrozenSet([alternative for value in values for alternative in value])


def nest_value(value: AbstractValue, path: FieldPath) -> AbstractValue:
    """Return the arrays and objects that have `value` at `path`."""
    for step in reversed(path):
        value = make_list_value(value) if step == EACH_ELEMENT else make_value(ObjectValue(((step, value),)))
    return value


def get_child_value(value: AbstractValue, step: PathStep) -> AbstractValue:
    """Return the member or element of `value` at `step`."""
    return merge_values(_get_alternative_child(alternative, step) for alternative in value)


def _get_alternative_child(alternative: Alternative, step: PathStep) -> AbstractValue:
    match alternative:
        case PathValue(source, path, loaded):
            return make_value(PathValue(source, (*path, step), loaded))
        case FileValue(source):
            return make_value(ComputedValue(frozenset([Origin(FILE_PREFIX + source, (step,))])))
        case ListValue(element):
            # A computed key can also be an index.
            return element if step in (EACH_ELEMENT, ANY_KEY) else CONSTANT
        case ObjectValue(members):
            return merge_values(member for key, member in members if steps_match(key, step))
        case ComputedValue():
            return make_value(alternative)


def select_path_values(alternatives: Iterable[Alternative]) -> list[PathValue]:
    return [alternative for alternative in alternatives if isinstance(alternative, PathValue)]


def exclude_containers(value: AbstractValue) -> AbstractValue:
    """Return `value` without records, files and built containers, whose truth and size depend on no field in them."""
    return frozenset(
        alternative
        for alternative in value
        if isinstance(alternative, ComputedValue) or (isinstance(alternative, PathValue) and alternative.path)
    )


def iterate_leaves(value: AbstractValue) -> Iterator[PathValue | ComputedValue]:
    """Yield the path values and computed values in `value`, including those inside built containers."""
    for alternative in value:
        match alternative:
            case ListValue(element):
                yield from iterate_leaves(element)
            case ObjectValue(members):
                for _, member in members:
                    yield from iterate_leaves(member)
            case PathValue() | ComputedValue():
                yield alternative


def find_origins(value: AbstractValue) -> frozenset[Origin]:
    """Return the origins of all that `value` can be or contain, in the order of mention."""
    origins: list[Origin] = []
    for leaf in iterate_leaves(value):
        if isinstance(leaf, ComputedValue):
            origins.extend(leaf.origins)
        else:
            origins.append(leaf.origin)
    return OrderedFrozenSet(origins)


def find_enum_origins(value: AbstractValue) -> frozenset[Origin]:
    """Return the origins whose enum value `value` can be."""
    origins: set[Origin] = set()
    for alternative in value:
        if isinstance(alternative, PathValue):
            origins.add(alternative.origin)
        elif isinstance(alternative, ComputedValue):
            origins |= alternative.enum_origins
    return frozenset(origins)


def find_record_sources(value: AbstractValue, include_files: bool = True) -> set[str]:
    """Return the sources whose whole records, or files, `value` can be or can have as members, as a table row does."""
    sources: set[str] = set()
    for alternative in value:
        match alternative:
            case PathValue(source, ()):
                sources.add(source)
            case FileValue(source) if include_files:
                sources.add(source)
            case ObjectValue(members):
                for _, member in members:
                    sources |= find_record_sources(member, include_files)
    return sources


def find_record_keys(value: AbstractValue) -> Iterator[str]:
    """Yield the keys under which the built objects in `value` contain records or files, at any depth."""
    for alternative in value:
        match alternative:
            case ListValue(element):
                yield from find_record_keys(element)
            case ObjectValue(members):
                for key, member in members:
                    if contains_records(member):
                        yield str(key)
                        yield from find_record_keys(member)


def contains_records(value: AbstractValue) -> bool:
    """Return True if `value` can be a whole record or a file, or contain one at any depth."""
    return any(map(_alternative_contains_records, value))


def _alternative_contains_records(alternative: Alternative) -> bool:
    match alternative:
        case PathValue(_, ()) | FileValue():
            return True
        case ListValue(element):
            return contains_records(element)
        case ObjectValue(members):
            return any(contains_records(member) for _, member in members)
    return False


def is_record(value: AbstractValue) -> bool:
    """Return True if `value` can be a whole record, and its only other alternatives are computed values."""
    alternatives = [alternative for alternative in value if not isinstance(alternative, ComputedValue)]
    return bool(alternatives) and all(
        isinstance(alternative, PathValue) and not alternative.path and alternative.source != PARAMS_SOURCE
        for alternative in alternatives
    )
