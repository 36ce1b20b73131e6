"""An editable copy of a bundled mapping's sample."""

import json
import shutil
from contextlib import contextmanager
from pathlib import Path

import mapengine
from drift_corpus.outcomes import CANARY
from drift_corpus.sample_files import WRITABLE_FORMATS, is_json_lines, write_content
from mapengine.compiler.query import compile_query
from mapengine.executor.conversion import run_conversion
from mapengine.executor.document_sinks import MemorySink
from mapengine.executor.options import ExecutionOptions
from mapengine.parameters import resolve_params
from mapengine.readers.formats.registry import get_file_format
from support.helpers import get_sample_directory

# As the last key of a path, this selects every object at the rest of the path.
NEW_KEY = ""


def find_parents(value, path):
    """Return the objects in `value` that have the last key of `path`."""
    step, *remaining_path = path
    if not remaining_path:
        is_parent = isinstance(value, dict) and (step == NEW_KEY or step in value)
        return [value] if is_parent else []
    if isinstance(step, str):
        children = [value.get(step)] if isinstance(value, dict) else []
    elif isinstance(value, dict):
        children = value.values()
    else:
        children = value if isinstance(value, list) else []
    return [parent for child in children for parent in find_parents(child, remaining_path)]


def append_canary(parent, key):
    if isinstance(parent[key], str):
        parent[key] += f" {CANARY}"


class SampleCopy:
    """The sample of the mapping `name`, with CANARY in its ignored strings, and the documents that it converts to."""

    def __init__(self, name, working_directory):
        self.mapping = mapengine.load(name)
        self.program = self.mapping._program
        self.baselines = self.mapping._drift_checker.get_baselines()
        self.params = resolve_params(self.program.spec, {}, for_sample=True)
        self.directory = Path(working_directory, name)
        # Files that cannot be edited would keep the old schema, so they are omitted unless the mapping needs them.
        unwritable_files = shutil.ignore_patterns("*.eval", "*.parquet", "*.xlsx")
        shutil.copytree(get_sample_directory(name), self.directory, ignore=unwritable_files)
        if self._execute().has_failed:
            shutil.copytree(get_sample_directory(name), self.directory, dirs_exist_ok=True)
        self.paths_by_source = self._find_source_paths()
        for source_name in self.paths_by_source:
            self._prepare_source(source_name)
        self.expected_documents = self.convert_with(self.mapping)
        if not self.expected_documents or CANARY in json.dumps(self.expected_documents):
            raise ValueError(f"The unchanged sample of `{name}` does not convert, or exports an ignored value.")

    def convert_with(self, mapping):
        """Return the documents in the order of their names, or None if `apply` reports an error."""
        try:
            documents = mapping.apply(self.directory, params=self.params).documents
        except mapengine.DataError:
            return None
        return [documents[file_name] for file_name in sorted(documents)]

    def read_records(self, source_name):
        return [record for _, _, records in self._read_files(source_name) for record in records]

    @contextmanager
    def edit_field(self, source_name, field_path, edit_member, step):
        """Call `edit_member(parent, key)` in every `step`-th record that has `field_path`, and undo that on exit.

        Yields False if that changes nothing, or if fewer than `step` records have the field.
        """
        original_contents, record_count = self._edit_files(source_name, field_path, edit_member, step)
        try:
            yield bool(original_contents) and record_count >= step
        finally:
            for path, content in original_contents.items():
                path.write_bytes(content)

    @contextmanager
    def rename_paths(self, renames, step):
        """Apply every `step`-th (old path, new path) of `renames`, and undo that on exit.

        Yields False if there are fewer than `step`.
        """
        for old_path, new_path in renames[::step]:
            old_path.rename(new_path)
        try:
            yield len(renames) >= step
        finally:
            for old_path, new_path in renames[::step]:
                new_path.rename(old_path)

    def _execute(self):
        return run_conversion(self.program, ExecutionOptions([str(self.directory)], self.params), MemorySink())

    def _find_source_paths(self):
        """Return the files and directories that a conversion reads, by source name."""
        context = self._execute().context
        paths_by_source = {}
        for name, source in self.program.spec.sources.items():
            if not source.skip:
                paths = {file["path"] for file in context.get_files(name)}
                paths.update(path for source_name, path in context.reader._profiled_beside_files if source_name == name)
                paths_by_source[name] = sorted(map(Path, paths))
        return paths_by_source

    def _prepare_source(self, source_name):
        # Writing a file can change it in other ways, such as a pickle's classes, so each is written once beforehand.
        for path, content, _ in self._read_files(source_name):
            self._write_file(path, content)
        usage = self.program.field_usage[source_name]
        for field_path in usage.source.ignore:
            if isinstance(field_path[-1], str) and field_path not in usage.reads_by_path:
                self._edit_files(source_name, field_path, append_canary, step=1)

    def _read_files(self, source_name):
        """Yield (path, content, records) for each writable file. The records are parts of the content."""
        selector = self.program.spec.sources[source_name].records
        for path in self.paths_by_source[source_name]:
            if not path.is_file() or get_file_format(str(path)) not in WRITABLE_FORMATS:
                continue
            try:
                content = mapengine.read(path)
            except mapengine.DataError:
                continue  # Samples have empty and truncated files.
            documents = content if isinstance(content, list) and is_json_lines(path) else [content]
            records = []
            for document in documents:
                selection = compile_query(selector.text, is_mapping=True)(document) if selector else document
                records += selection if isinstance(selection, list) else [selection]
            yield path, content, records

    def _edit_files(self, source_name, field_path, edit_member, step):
        """Return the original bytes of the files that changed, and the number of records that have `field_path`."""
        original_contents = {}
        record_count = 0
        for path, content, records in self._read_files(source_name):
            original_repr = repr(content)
            for record in records:
                parents = find_parents(record, field_path)
                if not parents:
                    continue
                if record_count % step == 0:
                    for parent in parents:
                        edit_member(parent, field_path[-1])
                record_count += 1
            if repr(content) != original_repr:
                original_contents[path] = path.read_bytes()
                self._write_file(path, content)
        return original_contents, record_count

    @staticmethod
    def _write_file(path, content):
        write_content(path, content, as_lines=isinstance(content, list) and is_json_lines(path))
