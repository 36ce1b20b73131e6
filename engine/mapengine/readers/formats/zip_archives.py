"""Reads a ZIP archive as one object of its JSON members."""

import io
import os
import zipfile
from collections import Counter
from collections.abc import Callable
from typing import Any

from ...runtime.paths import ANY_KEY, PathTree
from ..errors import DecodeError, check_size
from ..io import get_decompression_limit
from ..records import RecordLocation

KeyPath = tuple[str, ...]


def read_archive(
    file: str | io.BytesIO, path: str, projection: PathTree, decode_member: Callable[[bytes, str, PathTree], Any]
) -> dict[str, Any]:
    """Return the JSON members of the archive `file`. Those outside `projection` are null.

    If a member name is repeated, the last entry replaces the earlier ones, as when an archive is appended to.
    """
    content: dict[str, Any] = {}
    with zipfile.ZipFile(file) as archive:
        members = {member.filename: member for member in archive.infolist() if _is_json_member(member.filename)}
        total_size = sum(member.file_size for member in members.values())
        check_size(total_size, get_decompression_limit(os.path.getsize(path)), RecordLocation(path))
        for name, key_path in _assign_key_paths(list(members), path).items():
            parent = content.setdefault(key_path[0], {}) if len(key_path) > 1 else content
            member_projection = projection
            for key in key_path:
                if isinstance(member_projection, dict):
                    member_projection = member_projection.get(key, member_projection.get(ANY_KEY))
            parent[key_path[-1]] = None
            if member_projection is not None:
                with archive.open(members[name]) as stream:
                    # The declared size, which was checked above, bounds the read.
                    data = stream.read(members[name].file_size + 1)
                parent[key_path[-1]] = decode_member(data, f"{path}/{name}", member_projection)
    return content


def _is_json_member(name: str) -> bool:
    return name.lower().endswith((".json", ".json.gz")) and not name.rpartition("/")[2].startswith("._")


def _assign_key_paths(names: list[str], archive_path: str) -> dict[str, KeyPath]:
    """Return a distinct key path for each member name: `a/b.json` has ("a", "b").

    A member keeps its extension if its key is also that of a directory, or if another member has the same key and this
    one's extension is not exactly `.json`. The result does not depend on the order of `names`.
    """
    directories = {(name.partition("/")[0],) for name in names if "/" in name}
    stems = {name: tuple(name.rpartition(".")[0].split("/", 1)) for name in names}
    stem_counts = Counter(stems.values())
    key_paths = {}
    names_by_key_path: dict[KeyPath, str] = {key_path: f"{key_path[0]}/" for key_path in directories}
    for name, stem in stems.items():
        has_collision = stem in directories or (stem_counts[stem] > 1 and not name.endswith(".json"))
        key_path = tuple(name.split("/", 1)) if has_collision else stem
        if other_name := names_by_key_path.get(key_path):
            message = f"The ZIP members `{other_name}` and `{name}` both have the key `{key_path[-1]}`."
            raise DecodeError(f"{message} Rename one of them.", RecordLocation(archive_path), is_fatal=True)
        names_by_key_path[key_path] = name
        key_paths[name] = key_path
    return key_paths
