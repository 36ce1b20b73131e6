"""Maps the rows of one chunk to items, and redacts, validates and encodes those."""

from bisect import bisect
from itertools import accumulate, compress
from typing import Any, NamedTuple

from ..common.json_codec import encode_strict_json
from ..compiler.linking import FunctionKind
from ..ir.outputs import Output
from ..readers.projection import RecordProjector
from ..redaction import NO_SECRETS, Redactor, SecretPrefilter, SecretSet
from ..runtime.codes import Code
from ..runtime.paths import EACH_ELEMENT, WHOLE_VALUE, PathTree
from ..runtime.rows import Row
from ..runtime.validation import Violation
from .chunks import Chunk, iterate_rows
from .context import RuntimeContext
from .encoding import ITEM_SEPARATOR, Block, encode_value, format_item, split_items, store_block
from .rows import find_row_location
from .violations import build_violation_problem

# Items are encoded, screened and validated this many at a time, while they are still in the processor's cache.
_BATCH_SIZE = 32
# The index of an item's row in its chunk, the item, and the secrets to redact in it.
MappedItem = tuple[int, Any, SecretSet]


class EncodingOptions(NamedTuple):
    pretty: bool = False
    # Where blocks are stored. Without a directory they stay in memory.
    spool_directory: str = ""
    # For an execution that only checks its input.
    discards_bytes: bool = False


class MappedChunk(NamedTuple):
    """The valid items of a chunk. Each list has one element for each item."""

    block: Block
    row_indexes: list[int]
    # What the target's document validator needs of each item.
    summaries: list[Any]
    # What the document's other rules read of each item. It is empty if they read nothing of the list.
    projected_items: list[Any]
    # The secrets of the items, which the document's own fields must not show either.
    secret_sets: set[SecretSet]


def map_chunk(encoding: EncodingOptions, context: RuntimeContext, chunk: Chunk) -> MappedChunk:
    """Return the items of `chunk`. A row that fails, or whose item is invalid, is reported in the context's stats."""
    program = context.program
    rule = program.spec.rules[chunk.rule_index]
    scope = chunk.scope
    encoder = ItemEncoder(context, program.spec.outputs[chunk.output_name], chunk.list_key, encoding)
    batch: list[MappedItem] = []
    batch_rows: dict[int, Row] = {}

    def flush_batch() -> None:
        for row_index, violation in encoder.add_items(batch):
            location = find_row_location(batch_rows[row_index]) or find_row_location(scope)
            context.stats.problems.append(build_violation_problem(violation, rule, location, f"{chunk.list_key}[]"))
        batch.clear()
        batch_rows.clear()

    map_row = program.get_function(FunctionKind.ITEM, rule).untraced
    secret_tracker = context.secret_tracker
    context.begin_item(scope, {}, chunk.source_secrets)
    scope_secrets = secret_tracker.current
    with context.loader.open_batch(program.list_plans[rule].decoded_keys):
        for row_index, row in enumerate(iterate_rows(context, chunk)):
            secret_tracker.current = scope_secrets
            secret_tracker.collect_row_secrets(row)
            try:
                item = map_row(context, scope, row)
            except Exception:
                # Problems are reported in the order of their rows.
                flush_batch()
                item, trace = context.diagnose_failure(FunctionKind.ITEM, rule, scope, row, scopes=(scope, row))
                if trace.has_failed:
                    item = None
            if context.pending_counts or secret_tracker.current is not NO_SECRETS:
                context.end_item()
            if item is not None:
                batch.append((row_index, item, secret_tracker.current))
                batch_rows[row_index] = row
                if len(batch) == _BATCH_SIZE:
                    flush_batch()
    flush_batch()
    return encoder.finish()


class ItemEncoder:
    """Redacts, validates and encodes the items of one list, a batch at a time."""

    def __init__(self, context: RuntimeContext, output: Output, list_key: str, encoding: EncodingOptions) -> None:
        program = context.program
        self._stats = context.stats
        self._encoding = encoding
        self._target = program.targets[output.name]
        self._is_redacted = output.mask
        self._redaction_policy = program.sensitivity.policies[output.name].member(list_key).element()
        self._item_label = f"{list_key}[]"
        self._prefilter = SecretPrefilter()
        self._redactor = Redactor()
        self._projector = RecordProjector()
        self._projected_paths = _get_item_paths(program.output_read_trees[output.name], list_key)
        self._pieces: list[bytes] = []
        self._result = MappedChunk(b"", [], [], [], set())

    def add_items(self, batch: list[MappedItem]) -> list[tuple[int, Violation]]:
        """Add the valid items of `batch`. Return the violations of the others, each with its row index."""
        if not batch:
            return []
        row_indexes, items, secret_sets = map(list, zip(*batch, strict=True))
        self._result.secret_sets.update(secret_sets)
        try:
            content, items = self._encode_items(items, secret_sets)
            is_valid = self._target.are_items_valid(items)
            violations_by_item = [] if is_valid else list(map(self._target.find_item_violations, items))
        except RecursionError:
            return self._add_items_singly(batch)

        pairs = zip(row_indexes, violations_by_item, strict=False)
        violations = [(row_index, violation) for row_index, item_violations in pairs for violation in item_violations]
        if violations:
            validity = [not item_violations for item_violations in violations_by_item]
            row_indexes = list(compress(row_indexes, validity))
            items = list(compress(items, validity))
            content = ITEM_SEPARATOR.join(compress(split_items(content), validity))
        self._append_items(row_indexes, items, content)
        return violations

    def finish(self) -> MappedChunk:
        self._stats.redaction_counts.update(self._redactor.counts)
        return self._result._replace(block=store_block(self._pieces, self._encoding.spool_directory))

    def _add_items_singly(self, batch: list[MappedItem]) -> list[tuple[int, Violation]]:
        """Find the items that are too deep to encode or validate, and add the others."""
        if len(batch) > 1:
            return [violation for mapped_item in batch for violation in self.add_items([mapped_item])]
        row_index, _, _ = batch[0]
        return [(row_index, Violation((), "The record is nested too deeply to convert.", code=Code.RECORD_TOO_DEEP))]

    def _append_items(self, row_indexes: list[int], items: list[Any], content: bytes) -> None:
        if items and not self._encoding.discards_bytes:
            if self._encoding.pretty:
                content = ITEM_SEPARATOR.join([format_item(item, pretty=True) for item in split_items(content)])
            self._pieces += [ITEM_SEPARATOR, content] if self._pieces else [content]
        self._result.row_indexes.extend(row_indexes)
        self._result.summaries.extend(map(self._target.summarize_item, items))
        if self._projected_paths is not None:
            projected_items = [self._projector.project_value(item, self._projected_paths) for item in items]
            self._result.projected_items.extend(projected_items)

    def _encode_items(self, items: list[Any], secret_sets: list[SecretSet]) -> tuple[bytes, list[Any]]:
        """Return the redacted JSON of `items`, and the items as a validator must see them."""
        self._target.complete_items(items)
        try:
            encoded_items = list(map(encode_strict_json, items))
            final_items = list(items)
        except (TypeError, UnicodeEncodeError):
            pairs = [encode_value(item, pretty=False) for item in items]
            encoded_items = [encoded_item for encoded_item, _ in pairs]
            final_items = [final_item for _, final_item in pairs]
        content = ITEM_SEPARATOR.join(encoded_items)
        candidate_indexes = self._find_redaction_candidates(content, encoded_items, secret_sets)
        if not candidate_indexes:
            return content, final_items
        for index in sorted(candidate_indexes):
            self._redactor.secrets = secret_sets[index]
            redacted_item = self._redactor.redact(items[index], self._redaction_policy, self._item_label)
            encoded_items[index], final_items[index] = encode_value(redacted_item, pretty=False)
        return ITEM_SEPARATOR.join(encoded_items), final_items

    def _find_redaction_candidates(
        self, content: bytes, encoded_items: list[bytes], secret_sets: list[SecretSet]
    ) -> set[int]:
        """Return the indexes of the items that may contain a secret. One search of `content` excludes most batches."""
        if not self._is_redacted:
            return set()
        indexes: set[int] = set()
        if offsets := self._prefilter.find_candidates(content):
            item_ends = list(accumulate(len(encoded_item) + len(ITEM_SEPARATOR) for encoded_item in encoded_items))
            indexes.update(bisect(item_ends, offset) for offset in offsets)
        have_same_secrets = secret_sets.count(secret_sets[0]) == len(secret_sets)
        if not have_same_secrets or secret_sets[0].may_occur_in(content):
            indexes.update(index for index, item in enumerate(encoded_items) if secret_sets[index].may_occur_in(item))
        return indexes


def _get_item_paths(document_paths: PathTree, list_key: str) -> PathTree | None:
    """Return the paths that `document_paths` reach in each item of a list, or None if they do not reach the list."""
    if document_paths is WHOLE_VALUE:
        return WHOLE_VALUE
    list_paths = document_paths.get(list_key)
    return list_paths.get(EACH_ELEMENT, {}) if isinstance(list_paths, dict) else list_paths
