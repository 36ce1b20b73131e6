"""Reads and writes the `metadata` keys that EvalPort reserves, and the flags of a Result."""

from typing import Any

from ..validation import Document

NOT_IN_SUITE = "not_in_suite"
NOT_IN_SUITE_NOTE = "The tasks that were converted with this Result do not include its own."


def get_reserved_metadata(owner: Document, key: str) -> Any:
    """Return `metadata.openeval.KEY` or, failing that, `metadata["openeval.KEY"]`. Return None if both are absent."""
    metadata = owner.get("metadata")
    if not isinstance(metadata, dict):
        return None
    reserved = metadata.get("openeval")
    if isinstance(reserved, dict) and key in reserved:
        return reserved[key]
    return metadata.get(f"openeval.{key}")


def set_reserved_metadata(owner: Document, key: str, value: Any) -> None:
    """Set `metadata.openeval.KEY`, unless `metadata` or `metadata.openeval` is not an object."""
    metadata = owner.get("metadata", {})
    if not isinstance(metadata, dict):
        return
    reserved = metadata.get("openeval", {})
    if isinstance(reserved, dict):
        # Both objects are copied, since they may belong to a source record.
        owner["metadata"] = {**metadata, "openeval": {**reserved, key: value}}


def mark_unscored_results(results: list[Any]) -> None:
    """Set `aggregation_status` on each Result that no grader scored. `results` need not be valid yet."""
    for result in results:
        grader_results = result.get("grader_results") if isinstance(result, dict) else None
        if not isinstance(grader_results, list):
            continue
        for grader_result in grader_results:
            if isinstance(grader_result, dict) and grader_result.get("score") is not None:
                break
        else:
            set_reserved_metadata(result, "aggregation_status", "unscored")


def add_not_in_suite_flag(result: Document) -> None:
    metadata = result.setdefault("metadata", {})
    flags = metadata.get("flags", [])
    if not isinstance(flags, list):
        flags = [flags]
    metadata["flags"] = [NOT_IN_SUITE, *flags]
