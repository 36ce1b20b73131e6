"""Plans what is decoded, kept and profiled of each record of a source."""

from typing import NamedTuple

from ..analysis.dataflow import PathRead
from ..analysis.field_usage import FieldUsage
from ..analysis.required_paths import find_migration_paths, find_required_file_paths
from ..analysis.sensitivity import SensitivityAnalysis
from ..ir.sources import Source
from ..runtime.paths import WHOLE_VALUE, FieldPath, PathTree, build_path_tree, has_prefix
from .migration import Migration, get_migrations
from .profiler import ProfileSpec
from .secrets import SecretFinder


class ScanPlan(NamedTuple):
    source: Source
    # The paths that any rule reads.
    read_paths: PathTree
    # The paths that tables, joins and orderings read, before any record is reloaded.
    planning_paths: PathTree
    # The paths that `formerly` reads.
    migration_paths: PathTree
    # The paths that rules, `formerly` and the search for secrets read.
    required_paths: PathTree
    # The paths to decode in a file, before `records` selects from it.
    required_file_paths: PathTree
    # The paths under `ignore` that no rule reads.
    unread_ignored_paths: PathTree
    # Whether a table reads a member of a record by a computed key.
    has_computed_keys: bool
    # The keys under `has`.
    identifying_keys: tuple[str, ...]
    # The top-level keys that the mapping names.
    columns: frozenset[str]
    # The reads of top-level keys as conditions.
    condition_reads: list[PathRead]
    migrations: list[Migration]
    profile_spec: ProfileSpec
    secret_finder: SecretFinder


def plan_scan(usage: FieldUsage, sensitivity: SensitivityAnalysis) -> ScanPlan:
    source = usage.source
    dataflow = usage.dataflow
    secret_finder = SecretFinder(source.settings, sensitivity.find_copied_secret_paths(source.name))
    read_paths = dataflow.build_read_tree(source.name)
    migration_leaves = [(path, WHOLE_VALUE) for rule in source.migration_rules for path in find_migration_paths(rule)]
    required_paths = build_path_tree([((), read_paths), ((), secret_finder.tree), *migration_leaves])
    if required_paths == read_paths:
        # The reader compares the two by identity, for each record.
        required_paths = read_paths
    legacy_paths = [rule.old_path for rule in source.migration_rules if rule.old_path]
    numeric_paths = [path for path in usage.value_paths if not usage.is_passed_through(path)]
    return ScanPlan(
        source=source,
        read_paths=read_paths,
        planning_paths=dataflow.build_read_tree(source.name, planning=True),
        migration_paths=build_path_tree(migration_leaves),
        required_paths=required_paths,
        required_file_paths=_find_file_paths(usage, required_paths),
        unread_ignored_paths=build_path_tree((path, WHOLE_VALUE) for path in _find_unread_ignored_paths(usage)),
        has_computed_keys=source.name in dataflow.computed_key_sources,
        identifying_keys=tuple(key.text for key in source.has),
        columns=frozenset(path[0] for path in [*usage.watched_paths, *legacy_paths] if isinstance(path[0], str)),
        condition_reads=[read for read in dataflow.condition_reads if read.source == source.name],
        migrations=get_migrations(source),
        profile_spec=ProfileSpec(usage.watched_paths, usage.enum_values, numeric_paths),
        secret_finder=secret_finder,
    )


def _find_file_paths(usage: FieldUsage, required_paths: PathTree) -> PathTree:
    """Return the paths to decode in a file, so that its records have `required_paths` and can be profiled."""
    source = usage.source
    identifying_paths = [tuple(key.text.split(".")) for key in source.has]
    traversed: list[tuple[FieldPath, PathTree]] = [(path, {}) for path in [*usage.watched_paths, *identifying_paths]]
    record_paths = build_path_tree([((), required_paths), *traversed])
    return find_required_file_paths(source.records.node if source.records else None, record_paths)


def _find_unread_ignored_paths(usage: FieldUsage) -> list[FieldPath]:
    """Return the ignored paths that contain no read path, and are inside no value that a rule uses whole."""
    reads = [read for read in usage.dataflow.get_source_reads(usage.source.name) if read.use != "rest"]
    read_paths = {read.path for read in reads}
    used_paths = {read.path for read in reads if read.use != "passed"}
    return [
        ignored_path
        for ignored_path in usage.source.ignore
        if not any(has_prefix(path, ignored_path) for path in read_paths)
        and not any(has_prefix(ignored_path, path) for path in used_paths)
    ]
