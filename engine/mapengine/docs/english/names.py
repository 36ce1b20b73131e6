"""Names sources, their fields, and terms."""

from collections import defaultdict

from ...analysis.abstract_values import FILE_PREFIX, OUTPUT_PREFIX, PARAMS_SOURCE, Origin
from ...ir.patterns import FILE_FIELDS
from ...ir.sources import Source
from ...runtime.paths import format_path
from ..doc_nodes import FileListRef, RecordListRef, RecordRef, SourceRef, Term
from ..markup import capitalize_text, format_code, format_code_series, format_sentence
from .context import PhraseContext


def get_type_name(source: Source) -> str:
    """Return upstream's name for the records of `source`."""
    return source.type or source.name


def format_type_name(source: Source) -> str:
    return format_code(get_type_name(source))


def format_term_heading(term: Term) -> str:
    heading = capitalize_text(term.label)
    if term.parameter_names:
        heading += f", for {format_code_series(term.parameter_names)}"
    return heading


def describe_term_negation(term: Term) -> list[str]:
    """Return a sentence with the negated label of `term`, unless that label only adds "not"."""
    if not term.negated_label or "not" in term.negated_label.split():
        return []
    return [format_sentence(f"if not, {term.negated_label}")]


def describe_source(reference: SourceRef, context: PhraseContext) -> str:
    """Return a noun without an article, such as "`Run` files"."""
    if reference.source.startswith(OUTPUT_PREFIX):
        return "output"
    source = context.sources[reference.source]
    file_noun = "folder" if source.is_directory else "file"
    match reference:
        case RecordRef():
            return format_type_name(source)
        case RecordListRef():
            return f"{format_type_name(source)} records"
        case FileListRef():
            return f"{format_type_name(source)} {file_noun}s"
    return f"{format_type_name(source)} {file_noun}"


def describe_parameter(name: str) -> str:
    return f"the parameter {format_code(format_path((name,)))}"


def describe_record_path(source_name: str, path_text: str, context: PhraseContext) -> str:
    """Return the name of the field `path_text` of a record. An empty path names the record."""
    if source_name.startswith(OUTPUT_PREFIX):
        return f"the output's {format_code(path_text)}" if path_text else "the output"
    type_name = get_type_name(context.sources[source_name])
    if not path_text:
        return format_code(type_name)
    if _is_default_type(source_name, context):
        return format_code(path_text)
    separator = "." if type_name.isidentifier() else ": "
    return format_code(type_name + separator + path_text)


def describe_file_attribute(source_name: str, key: str, context: PhraseContext) -> str:
    """Return the name of a file's attribute, or of a capture in its path pattern."""
    source = context.sources[source_name]
    qualifier = "" if _is_default_type(source_name, context) else f"{format_type_name(source)} "
    if key not in FILE_FIELDS:
        return f"{format_code('{' + key + '}')} in the {qualifier}path"
    file_noun = "folder" if source.is_directory else "file"
    attribute = "name without its extension" if key == "stem" else key
    return f"the {qualifier}{file_noun}'s {attribute}"


def describe_origin(origin: Origin, context: PhraseContext) -> str:
    if origin.source == PARAMS_SOURCE:
        return f"the parameter {format_code(format_path(origin.path))}"
    if origin.source.startswith(FILE_PREFIX):
        return describe_file_attribute(origin.source.removeprefix(FILE_PREFIX), format_path(origin.path[:1]), context)
    return describe_record_path(origin.source, format_path(origin.path), context)


def describe_origins(origins: list[Origin], context: PhraseContext) -> list[str]:
    """Return one phrase for each group of sibling fields, such as "`a` and `b` of `parent`"."""
    groups: dict[Origin, list[Origin]] = defaultdict(list)
    for origin in origins:
        ends_with_key = bool(origin.path) and isinstance(origin.path[-1], str)
        is_member = ends_with_key and origin.source in context.sources
        groups[Origin(origin.source, origin.path[:-1]) if is_member else origin].append(origin)
    phrases = []
    for parent, members in groups.items():
        if len(members) > 1 and parent.path and parent not in members:
            keys = format_code_series(format_path(member.path[-1:]) for member in members)
            phrases.append(f"{keys} of {describe_origin(parent, context)}")
        else:
            phrases.append(", ".join(describe_origin(member, context) for member in members))
    return phrases


def _is_default_type(source_name: str, context: PhraseContext) -> bool:
    if not context.default_source:
        return False
    return get_type_name(context.sources[source_name]) == get_type_name(context.sources[context.default_source])
