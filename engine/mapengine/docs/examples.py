"""Collects examples from a conversion: a value for each rule, the records of each source, and traced items."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import islice
from typing import Any, NamedTuple

from ..analysis.abstract_values import OUTPUT_PREFIX, PARAMS_SOURCE, Origin
from ..compiler.program import Program
from ..executor.conversion import Conversion
from ..executor.documents import PendingDocument
from ..executor.replay import Replay, Replayer, replay_header
from ..executor.tracing import Frame, iterate_frames
from ..ir.outputs import Output
from ..ir.rules import Rule
from ..readers.document_reader import SEEKABLE_JSONL, estimate_decoded_size
from ..readers.formats.registry import read_documents
from ..readers.records import MEMORY_ROOT, Record, SourceFile
from ..redaction import Redactor, SecretSet
from ..runtime.limits import MEGABYTE
from ..runtime.paths import ANY_KEY, EACH_ELEMENT, iterate_values
from ..runtime.rows import Row
from ..runtime.values import NO_VALUE

_MAX_DOCUMENTS_PER_OUTPUT = 20
_MAX_ROWS_PER_OUTPUT = 600
_MAX_ROWS_PER_LIST = 200
_MAX_FILES_PER_SOURCE = 20
_MAX_BYTES_PER_SOURCE = 8 * MEGABYTE
# How many levels of lists and rows are searched for records.
_MAX_SEARCH_DEPTH = 3


class ExampleDocument(NamedTuple):
    scope: Row
    secrets: SecretSet


class TracedItem(NamedTuple):
    """One traced item, with the document that it is in."""

    document: ExampleDocument
    replay: Replay


class Examples:
    """`conversion` must come from a ReplaySink. Without one, there are no examples."""

    def __init__(self, program: Program, conversion: Conversion | None) -> None:
        self.runs: dict[Output, list[TracedItem]] = defaultdict(list)
        self._program = program
        self._conversion = conversion
        self._replayer = Replayer()
        self._values: dict[Rule, Any] = {}
        self._files_by_source: dict[str, dict[str, SourceFile]] = defaultdict(dict)
        self._records_by_source: dict[str, list[Any]] = {}
        if conversion:
            self._replay_conversion(conversion)

    def find_rule_value(self, rule: Rule) -> Any:
        """Return the first value that `rule`, or else a rule inside it, gave. Return NO_VALUE if none did."""
        return next((self._values[inner] for inner in rule.walk() if inner in self._values), NO_VALUE)

    def get_records(self, source_name: str) -> list[Any]:
        """Return the first records of a source, with all their fields. Those of a pickle are not JSON values."""
        if source_name not in self._records_by_source:
            self._records_by_source[source_name] = self._read_records(source_name)
        return self._records_by_source[source_name]

    def is_boolean_field(self, origin: Origin) -> bool:
        """Return True if every example value at `origin` is a boolean or null, and one is a boolean."""
        source_name, path = origin
        if source_name == PARAMS_SOURCE:
            return isinstance(self._program.spec.params[str(path[0])].default, bool)
        if source_name.startswith(OUTPUT_PREFIX):
            return path[-1:] == (self._program.targets[source_name.removeprefix(OUTPUT_PREFIX)].verdict_key,)
        records = self.get_records(source_name) if source_name in self._files_by_source else []
        # `get` reads an element of a list as well as a member of an object.
        paths = {path, tuple(EACH_ELEMENT if step == ANY_KEY else step for step in path)}
        value_types = {type(value) for record in records for path in paths for _, value in iterate_values(record, path)}
        return value_types - {type(None)} == {bool}

    def _replay_conversion(self, conversion: Conversion) -> None:
        for source_name in self._program.spec.sources:
            files = conversion.context.get_files(source_name)[:_MAX_FILES_PER_SOURCE]
            self._files_by_source[source_name] = {file["path"]: file for file in files}
        for name in self._program.spec.outputs:
            documents = [
                document for document in conversion.documents if document.plan and document.output_name == name
            ]
            documents = documents[:_MAX_DOCUMENTS_PER_OUTPUT]
            for document in documents:
                self._replay_document(document, min(_MAX_ROWS_PER_LIST, _MAX_ROWS_PER_OUTPUT // len(documents)))

    def _replay_document(self, document: PendingDocument, max_rows_per_list: int) -> None:
        plan = document.plan
        assert plan is not None
        self._collect_files(plan.scope.values())
        self._collect_values(replay_header(plan, document.projected_lists).root, Redactor(document.secrets))
        for replay in self._replayer.replay_lists(plan, max_rows_per_list):
            self._collect_values(replay.trace.root, replay.redactor)
            self.runs[plan.output].append(TracedItem(ExampleDocument(plan.scope, document.secrets), replay))

    def _collect_values(self, root: Frame, redactor: Redactor) -> None:
        for frame in iterate_frames(root):
            if frame.rule and frame.result is not NO_VALUE and not frame.is_let and frame.rule not in self._values:
                # The field's name tells whether its value is a credential.
                field_name = frame.rule.label.rpartition(".")[2]
                (self._values[frame.rule],) = redactor.redact({field_name: frame.result}).values()
            self._collect_files([*frame.records, frame.result])

    def _collect_files(self, values: Iterable[Any], depth: int = _MAX_SEARCH_DEPTH) -> None:
        """Collect the files of the records in `values`, since the store lists none that is joined with `beside`."""
        for value in values:
            if isinstance(value, Record | SourceFile):
                self._files_by_source[value.file.source].setdefault(value.file["path"], value.file)
            elif depth > 0 and isinstance(value, list | dict):
                members = value.values() if isinstance(value, dict) else value
                self._collect_files(islice(members, _MAX_FILES_PER_SOURCE), depth - 1)

    def _read_records(self, source_name: str) -> list[Any]:
        files = [file for file in self._files_by_source[source_name].values() if not file.is_directory]
        records: list[Any] = []
        byte_count = 0
        for file in files[:_MAX_FILES_PER_SOURCE]:
            if byte_count >= _MAX_BYTES_PER_SOURCE:
                break
            records += islice(self._read_whole_records(file), _MAX_ROWS_PER_LIST)
            if file.format != SEEKABLE_JSONL:
                byte_count += estimate_decoded_size(file)
        return records

    def _read_whole_records(self, file: SourceFile) -> Iterable[Any]:
        assert self._conversion
        reader = self._conversion.context.reader
        if file.format not in ("pickle", "zip") or file["path"].startswith(MEMORY_ROOT):
            return reader.read_file(file)
        # The reader would project these formats to the paths that rules read.
        source = self._program.spec.sources[file.source]
        values = reader.split_records(source, read_documents(file["path"], file.format))
        is_pickled = file.format == "pickle"
        return (reader.migrate_record(value, source.name, location, is_pickled) for value, location in values)
