"""Assembles one document from its mapped chunks, and completes it with its other fields."""

from array import array
from collections.abc import Callable, Sequence
from functools import partial
from itertools import compress
from typing import Any

from ..compiler.linking import FunctionKind
from ..diagnostics import Problem
from ..ir.rules import Rule
from ..readers.records import RecordLocation
from ..redaction import Redactor, SecretSet, redact
from ..runtime.file_names import make_safe_filename
from ..runtime.validation import DocumentValidator, Violation
from ..runtime.values import replace_non_finite
from .chunks import Chunk, locate_rows
from .documents import PendingDocument, SpooledArray
from .encoding import ITEM_SEPARATOR, encode_value, read_block, replace_block, split_items
from .mapper import EncodingOptions, ItemEncoder, MappedChunk
from .partition import DocumentPlan, Partition
from .rows import find_row_location
from .stats import CounterKey, CounterKind
from .totals import check_totals
from .violations import build_violation_problem

# Returns the location of each row of a chunk. It is called only after an error, since it may read the input again.
RowLocator = Callable[[], Sequence[RecordLocation | None]]


class DocumentAssembler:
    def __init__(
        self, partition: Partition, plan: DocumentPlan, validator: DocumentValidator, encoding: EncodingOptions
    ) -> None:
        self.plan = plan
        self.document = PendingDocument(plan.output.name, secrets=plan.source_secrets)
        self._partition = partition
        self._context = partition.context
        self._stats = partition.context.stats
        self._target = partition.context.program.targets[plan.output.name]
        self._validator = validator
        self._encoding = encoding
        # For each list, what the document's other rules read of its items.
        self._projected_lists: dict[str, list[Any]] = {}
        # For each list, a locator for each chunk, with the indexes of the rows that gave its items.
        self._item_origins: dict[str, list[tuple[RowLocator, Sequence[int]]]] = {}
        for list_key in plan.lists:
            self._start_list(list_key)

    def add_chunk(self, chunk: Chunk, mapped: MappedChunk) -> None:
        self._add_items(chunk.list_key, mapped, partial(locate_rows, self._context, chunk))

    def finish(self) -> bool:
        """Complete `document`, and return whether it is valid. Its errors are reported in the context's stats."""
        is_valid = self._complete_document()
        lengths = {key: array.length for key, array in self.document.arrays.items()}
        self.document.counts = self._validator.get_counts() or lengths
        self._validator.close()
        return is_valid

    def retain_rows(self) -> None:
        """Keep in `document` what is needed to replay its rules."""
        self.document.plan = self.plan
        self.document.projected_lists = self._projected_lists

    def _start_list(self, list_key: str) -> None:
        self.document.arrays[list_key] = SpooledArray()
        self._projected_lists[list_key] = []
        self._item_origins[list_key] = []

    def _add_items(self, list_key: str, mapped: MappedChunk, locate: RowLocator) -> None:
        """Append the items of `mapped`, except those that conflict with an earlier item of the document."""
        violations_by_item = [self._validator.add_item(list_key, summary) for summary in mapped.summaries]
        if any(violations_by_item):
            locations = locate()
            for row_index, violations in zip(mapped.row_indexes, violations_by_item, strict=True):
                location = locations[row_index] if locations else None
                self._stats.problems += [self._locate(violation, location, f"{list_key}[]") for violation in violations]
            mapped = _select_items(mapped, [not violations for violations in violations_by_item])
        self.document.arrays[list_key].append_block(mapped.block, len(mapped.row_indexes))
        self.document.secrets = self.document.secrets.union(*mapped.secret_sets)
        self._projected_lists[list_key] += mapped.projected_items
        self._item_origins[list_key].append((locate, array("L", mapped.row_indexes)))

    def _complete_document(self) -> bool:
        document = self.document
        is_incomplete = self._partition.is_incomplete
        if is_incomplete and self._is_emptied_by_rejections():
            return False
        projected_lists = dict(self._projected_lists)
        header = self._build_header(projected_lists, is_incomplete)
        if header is None:
            return False
        if not is_incomplete:
            self._partition.has_unmarked_documents = True

        # The validator sees no NaN or lone surrogate, but the document keeps the original values.
        _, validated_header = encode_value(header, pretty=False)
        if key_recorder := self._context.key_recorder:
            defined_id = self._target.get_defined_id(validated_header)
            key_recorder.record_document_ids(defined_id, self._target.get_referenced_id(validated_header))
        lengths = {key: array.length for key, array in document.arrays.items()}
        completed_header, violations = self._validator.finish_document(validated_header, lengths)
        document.header = {key: header.get(key, value) for key, value in completed_header.items()}
        if violations:
            # A rejected row of a table can leave a list empty, and a target can require an item.
            if not is_incomplete or all(lengths.values()):
                self._report_document_violations(violations)
            return False

        fields = completed_header | projected_lists
        if not self._assign_name(fields):
            return False
        self._apply_item_patch()
        self._evaluate_derived_rules(fields)
        return True

    def _is_emptied_by_rejections(self) -> bool:
        """Return True if the document is to be omitted, given that some record of the input was rejected."""
        lengths = [array.length for array in self.document.arrays.values()]
        if self._partition.has_failed:
            # Nothing is written, and a rule that fails on an empty list would only repeat the earlier error.
            return not all(lengths)
        has_rows = any(self._item_origins.values())
        return has_rows and not any(lengths)

    def _build_header(self, projected_lists: dict[str, list[Any]], is_incomplete: bool) -> dict[str, Any] | None:
        """Return the redacted fields other than the lists, or None if one of their rules fails."""
        context = self._context
        output = self.plan.output
        scope = self.plan.scope
        problem_count = len(self._stats.problems)
        context.begin_item({}, scope, self.plan.source_secrets)
        header: dict[str, Any] | None = context.call_function(
            FunctionKind.HEADER, output.rule, scope, projected_lists, scopes=(scope,)
        )
        if header is None or len(self._stats.problems) > problem_count:
            return None
        self.document.secrets = self.document.secrets.union(context.end_item())
        if isinstance(header.get(self._target.list_key), list):
            self._add_inline_list(self._target.list_key, header.pop(self._target.list_key))
        if is_incomplete:
            self._target.mark_partial(header)
        if not output.mask:
            return header
        redactor = Redactor(self.document.secrets)
        redacted_header: dict[str, Any] = redactor.redact(header, context.program.sensitivity.policies[output.name])
        self._stats.redaction_counts.update(redactor.counts)
        return redacted_header

    def _add_inline_list(self, list_key: str, items: list[Any]) -> None:
        """Add the target's list where no loop made it, with the same validation as a mapped one."""
        encoder = ItemEncoder(self._context, self.plan.output, list_key, self._encoding._replace(spool_directory=""))
        violations = encoder.add_items([(index, item, self.document.secrets) for index, item in enumerate(items)])
        self._stats.problems += [self._locate(violation, None, f"{list_key}[]") for _, violation in violations]
        self._start_list(list_key)
        self._add_items(list_key, encoder.finish(), locate=list)

    def _apply_item_patch(self) -> None:
        if patch := self._validator.get_item_patch():
            self.document.arrays[self._target.list_key].apply_patch(patch, self._encoding.pretty)
            self._stats.counts[CounterKey(CounterKind.FLAGGED, patch.flag, "", patch.note)] += len(patch.indexes)

    def _evaluate_derived_rule(self, fields: dict[str, Any], rule: Rule) -> Any:
        scope = self.plan.scope
        return self._context.call_function(FunctionKind.DERIVED_VALUE, rule, scope, fields, scopes=(scope,))

    def _assign_name(self, fields: dict[str, Any]) -> bool:
        """Set the document's file name. Return False if the output's `name` rule fails."""
        document = self.document
        output = self.plan.output
        if output.file_name:
            problem_count = len(self._stats.problems)
            name = self._evaluate_derived_rule(fields, output.file_name)
            if len(self._stats.problems) > problem_count:
                return False
            stem = redact(str(name), secrets=document.secrets)
        else:
            # As in the id itself, only credentials are redacted.
            document_id = str(fields.get(self._target.document_id_key, output.name))
            stem = redact(document_id, secrets=SecretSet(document.secrets.credentials))
        document.name = document.requested_name = make_safe_filename(stem) + self._target.suffix
        return True

    def _evaluate_derived_rules(self, fields: dict[str, Any]) -> None:
        """Evaluate the totals and the report lines, which read the finished document."""
        document = self.document
        output = self.plan.output
        evaluate_rule = partial(self._evaluate_derived_rule, fields)
        self._stats.fatal_problems += check_totals(self.plan, document, evaluate_rule, self._partition.is_incomplete)
        for name, rule in output.report.items():
            value = evaluate_rule(rule)
            if value is not None:
                document.details[name] = redact(replace_non_finite(value), secrets=document.secrets)

    def _report_document_violations(self, violations: list[Violation]) -> None:
        if self._partition.has_failed:
            # These may only follow from the earlier error.
            return
        item_locations = {list_key: self._locate_items(list_key) for list_key in self.document.arrays}
        for violation in violations:
            location = None
            match violation.path:
                case (str(list_key), int(index), *_) if index < len(item_locations.get(list_key, ())):
                    location = item_locations[list_key][index]
            self._stats.fatal_problems.append(self._locate(violation, location))

    def _locate_items(self, list_key: str) -> list[RecordLocation | None]:
        item_locations = []
        for locate, row_indexes in self._item_origins[list_key]:
            row_locations = locate()
            item_locations += [row_locations[index] if row_locations else None for index in row_indexes]
        return item_locations

    def _locate(self, violation: Violation, location: RecordLocation | None, base_label: str = "") -> Problem:
        location = location or find_row_location(self.plan.scope)
        return build_violation_problem(violation, self.plan.output.rule, location, base_label)


def _select_items(mapped: MappedChunk, selectors: list[bool]) -> MappedChunk:
    content = ITEM_SEPARATOR.join(compress(split_items(read_block(mapped.block)), selectors))
    return mapped._replace(
        block=replace_block(mapped.block, content),
        row_indexes=list(compress(mapped.row_indexes, selectors)),
        projected_items=list(compress(mapped.projected_items, selectors)),
    )
