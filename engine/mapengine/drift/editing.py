"""Edits a mapping's text for a field that moved. Each edit is kept only if the mapping then reads what it should."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ..analysis.abstract_values import PathValue
from ..analysis.dataflow import DataflowResult
from ..analysis.rule_analyzer import analyze_dataflow
from ..diagnostics import MappingError, Problem, SourceSpan
from ..parser.includes import MappingTexts, parse_merged_yaml
from ..parser.mapping import parse_mapping
from ..parser.yaml_nodes import YamlNode, as_node_list, list_members
from ..parser.yaml_reader import parse_yaml
from ..runtime.paths import FieldPath, format_path, parse_path, quote_key
from ..targets import MACRO_EXPANDER

_SEGMENT = r'(?:[A-Za-z_]\w*|\\?"[^"\\\n]*\\?")'


class Move(NamedTuple):
    """An older value times `factor` is today's."""

    source: str
    old: FieldPath
    new: FieldPath
    factor: float = 1
    was_whole: bool = False

    def backwards(self) -> "Move":
        return self._replace(old=self.new, new=self.old, factor=1 / self.factor)

    @property
    def scaling(self) -> tuple[str, str]:
        """The step that turns an older value into today's, by a whole number."""
        return ("multiply", f"{self.factor:.12g}") if self.factor > 1 else ("divide", f"{1 / self.factor:.12g}")

    def as_before(self, spelling: str) -> str:
        """An expression for the value in its older unit, which the rules were written for."""
        if self.factor == 1:
            return spelling
        step, amount = self.scaling
        return f"{'round' * self.was_whole}({spelling} {'/' if step == 'multiply' else '*'} {amount})"


def analysed(texts: MappingTexts) -> DataflowResult | None:
    problems: list[Problem] = []
    try:
        reads = analyze_dataflow(parse_mapping(texts, MACRO_EXPANDER, problems), problems)
    except MappingError:
        return None
    return None if problems else reads


def with_rules_moved(texts: MappingTexts, move: Move) -> MappingTexts | None:
    """None if some rule cannot be made to read the new path."""
    texts = _with_paths_moved(texts, move)
    while reads := analysed(texts):
        places = dict.fromkeys(
            read.expression.span for read in reads.get_source_reads(move.source) if read.path == move.old
        )
        if not places:
            return texts
        edits = (edited for place in places for edited in _candidates(texts, place, move, reads))
        if (edited := next((each for each in edits if _moves_only(reads, analysed(each), move)), None)) is None:
            return None
        texts = edited
    return None


def _paths(reads: DataflowResult) -> Counter[tuple[str, FieldPath]]:
    return Counter((read.source, read.path) for read in reads.reads if read.use in ("passed", "counted"))


def _moves_only(before: DataflowResult, after: DataflowResult | None, move: Move) -> bool:
    if after is None:
        return False
    gained, lost = _paths(after) - _paths(before), _paths(before) - _paths(after)

    def lies_along(changed: Counter[tuple[str, FieldPath]], end: FieldPath) -> bool:
        return all(source == move.source and path[: len(end)] == end[: len(path)] for source, path in changed)

    return (
        (move.source, move.old) in lost
        and (move.source, move.new) in gained
        and lies_along(gained, move.new)
        and lies_along(lost, move.old)
    )


def _candidates(texts: MappingTexts, place: SourceSpan, move: Move, reads: DataflowResult) -> Iterator[MappingTexts]:
    text, (source, old, new, *_) = texts.texts_by_file[place.file], move
    shared = next((at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)) - 1)
    key = re.escape(str(old[-1]))
    spelled = re.compile(
        rf"""(?<![\w"])((?:{_SEGMENT}\.)*)(?:{key}(?!\w)|\\?"{key}\\?")|(?<=["'])((?:{_SEGMENT}\.)*){key}(?!\w)|\[["']{key}["']\]"""
    )
    # Besides the start that a path already has, any name for an object on the way can lead to the new place.
    named = [
        ([name.name], len(at.path))
        for name, flow in reads.symbol_values.items()
        for at in flow
        if name.name.isidentifier()
        and isinstance(at, PathValue)
        and at.source == source
        and new[: len(at.path)] == at.path
    ]
    for match in spelled.finditer(text, place.start, place.end):
        chain = re.findall(_SEGMENT, match[1] or match[2] or "")
        kept = len(chain) - (len(old) - shared - 1)
        starts = [(chain[:kept], shared)] * (kept >= 0) + named
        for start, known in dict.fromkeys((tuple(start), known) for start, known in starts):
            for spelling in _spellings(start, new[known:], match[0].startswith("[")):
                scalar = text[place.start : match.start()] + move.as_before(spelling) + text[match.end() : place.end]
                # Inside { } a comma ends a text that has no quotes.
                for written in [scalar, json.dumps(scalar, ensure_ascii=False)][
                    : 1 + (text[place.start] not in "'\"|>")
                ]:
                    yield _replaced(texts, place, written)


def _spellings(start: tuple[str, ...], keys: FieldPath, is_subscript: bool) -> Iterator[str]:
    """A key that is no plain word is quoted differently in JMESPath, in Jinja and inside YAML's own quotes."""
    if not all(isinstance(key, str) for key in keys):
        return
    dotted = ".".join([*start, *(quote_key(str(key)) for key in keys)])
    subscripts = "".join(f"[{key!r}]" for key in keys)
    yield from (
        [subscripts]
        if is_subscript
        else dict.fromkeys([dotted, dotted.replace('"', '\\"'), ".".join(start) + subscripts])
    )


def _replaced(texts: MappingTexts, place: SourceSpan, new: str) -> MappingTexts:
    text = texts.texts_by_file[place.file]
    return texts.replace_text(place.file, text[: place.start] + new + text[place.end :])


def format_yaml_scalar(text: str) -> str:
    is_bare = re.fullmatch(r"[A-Za-z_][\w.-]*", text) and text.lower() not in ("true", "false", "null")
    return (
        text
        if is_bare
        else json.dumps(text, ensure_ascii=False)
        if '"' not in text
        else "'" + text.replace("'", "''") + "'"
    )


def _with_paths_moved(texts: MappingTexts, move: Move) -> MappingTexts:
    """The source's own block names paths too."""
    keys, old, new = parse_merged_yaml(texts, [])["sources"].get_member(move.source), move.old, move.new
    edits = [(each.span, str(new[0])) for each in as_node_list(keys.get("has")) if (each.text,) == old]
    spelt = [(each.text, each.span) for key in ("content", "settings") for each in as_node_list(keys.get(key))]
    for text, place in [*spelt, *((text, place) for text, _, place in list_members(keys.get("ignore")))]:
        if (path := parse_path(text))[: len(old)] == old:
            edits.append((place, format_path(new + path[len(old) :])))
    for each in as_node_list(keys.get("varies")):
        if re.match(rf"{re.escape(format_path(old))}(?![\w*])", each.text):
            edits.append((each.span, format_path(new) + each.text[len(format_path(old)) :]))
    for place, text in sorted(edits, key=lambda edit: -edit[0].start):
        texts = _replaced(texts, place, format_yaml_scalar(text))
    return texts


def with_formerly(
    texts: MappingTexts, move: Move, note: str = "", rounds: bool = False, is_first: bool = False, is_own: bool = False
) -> MappingTexts:
    """With an entry that takes the move's old path to its new one, after the source's other entries or before them.

    With `is_own`, it goes into the mapping's own file, and not one that it includes.
    """
    steps = ["{{{}: {}}}".format(*move.scaling)] * (move.factor != 1) + ["round"] * (rounds and move.factor != 1)
    transform = f", transform: {steps[0] if len(steps) == 1 else '[' + ', '.join(steps) + ']'}" if steps else ""
    blocks = []
    for file, text in texts.texts_by_file.items():
        sources = parse_yaml(text, file, []).get("sources")
        blocks += [sources.get_member(move.source)] if sources and move.source in sources else []
    # The last entry to apply is in the file that includes the others. Else it goes where the source's files are named.
    block = next((each for each in blocks[:: -1 if is_first else 1] if "formerly" in each), None) or max(
        blocks, key=lambda each: "files" in each
    )
    new, old = format_path(move.new), format_yaml_scalar(format_path(move.old))
    if any(new == text for each in blocks for text, _, _ in list_members(each.get("formerly"))):
        # The entry has its own place in the order, and YAML allows a key once. In quotes it is the same path.
        new = re.sub(r"\w+$", r'"\g<0>"', new)
    entry = f"{format_yaml_scalar(new)}: {{from: {old}{transform}{f', note: {note}' * bool(note)}}}"
    if is_own:
        root = parse_yaml(texts.text, texts.file, [])
        sources = root.get("sources")
        own = f"{format_yaml_scalar(move.source)}: {{formerly: {{{entry}}}}}"
        if not sources or move.source not in sources:
            return _with_member(texts, sources, own) if sources else add_setting(texts, f"sources: {{{own}}}")
        block = blocks[0]
    if "formerly" in block:
        return (_with_first_member if is_first else _with_member)(texts, block["formerly"], entry)
    is_flow = block.span.text[block.span.start] == "{"
    return _with_member(texts, block, f"formerly: {{{entry}}}" if is_flow else f"formerly:\n  {entry}")


def add_setting(texts: MappingTexts, line: str) -> MappingTexts:
    """With one more top-level key, after `sample` or else the version."""
    root = parse_yaml(texts.text, texts.file, [])
    if texts.text[root.span.start] == "{":
        return _with_member(texts, root, line)
    return _with_member(texts, root, line, after=root.get("sample") or root["mapengine"])


def _with_member(texts: MappingTexts, block: YamlNode, member: str, after: YamlNode | None = None) -> MappingTexts:
    place, text = block.span, texts.texts_by_file[block.span.file]
    if text[place.start] == "{":
        end = len(text[: place.end - 1].rstrip().rstrip(","))
        return _replaced(texts, SourceSpan(place.file, text, end, end), f"{', ' * bool(block.value)}{member}")
    end = _end_of(after or block)
    end = end - 1 if text[end - 1] == "\n" else text.find("\n", end) if "\n" in text[end:] else len(text)
    indent = " " * (next(iter(block.key_spans.values())).column - 1)
    return _replaced(
        texts, SourceSpan(place.file, text, end, end), "".join(f"\n{indent}{line}" for line in member.split("\n"))
    )


def _with_first_member(texts: MappingTexts, block: YamlNode, member: str) -> MappingTexts:
    if not (first := next(iter(block.key_spans.values()), None)):
        return _with_member(texts, block, member)
    gap = ", " if block.span.text[block.span.start] == "{" else "\n" + " " * (first.column - 1)
    return _replaced(texts, SourceSpan(first.file, first.text, first.start, first.start), member + gap)


def _end_of(item: YamlNode) -> int:
    """Where its last line of content ends. A block's own end lies after the blank lines and comments below it."""
    is_block = (
        isinstance(item.value, dict | list)
        and item.value
        and item.span.text[item.span.end - 1 : item.span.end] not in ("]", "}")
    )
    if isinstance(item.value, dict) and is_block:
        key, last = list(item.value.items())[-1]
        return max(item.key_spans[key].end, _end_of(last))  # an alias stands where its anchor does
    return _end_of(as_node_list(item)[-1]) if is_block else item.span.end
