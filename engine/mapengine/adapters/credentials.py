"""Removes credentials from an adapter's test input, whatever its file format."""

import csv
import gzip
import io
import pickletools
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, pairwise, repeat
from pathlib import Path
from typing import Any

from ..diagnostics import DataError, Problem
from ..executor.conversion import Conversion
from ..readers.errors import DecodeError
from ..readers.formats.registry import get_file_format, read_file_content
from ..redaction import SecretSet, infer_secrets
from ..redaction.encodings import find_encoded_spans, find_literal_spans
from ..redaction.redactor import find_word_spans
from ..redaction.secrets import COMMON_WORDS
from ..redaction.settings import classify_setting_name
from ..runtime.codes import Code

_GZIP_MAGIC = b"\x1f\x8b"
_ZIP_MAGIC = b"PK\3\4"
_DECODING_ERRORS = (OSError, EOFError, ValueError, RuntimeError, ImportError, csv.Error, zlib.error, zipfile.BadZipFile)
_KEY_END = re.compile(r"""\\*["']? ?[:=](?!//)|\\*["']\s*:""")
_ASSIGNED_NAME = re.compile(r"""([\w.-]+)\\*["']?\s*[:= ]\s*\\*["']?$""")
# A shorter weak secret is replaced only where it is assigned to a credential name.
_MIN_SEARCHED_LENGTH = 5


def collect_input_secrets(conversion: Conversion) -> SecretSet:
    """Return the secrets in all input files of `conversion`, including fields and files that the mapping ignores."""
    context = conversion.context
    secret_sets = {conversion.stats.secrets}
    for name, source in conversion.program.spec.sources.items():
        if source.settings:
            for file in context.get_files(name):
                secret_sets.update(record.secrets for record in context.reader.read_file(file, is_profiled=True))
    for root in conversion.options.paths:
        for path in filter(Path.is_file, Path(root).rglob("*")):
            secret_sets.update(map(infer_secrets, _read_all_values(path)))
    return SecretSet().union(*secret_sets)


def _read_all_values(path: Path) -> Iterator[Any]:
    """Yield the decoded file if it has a known format, and its lines, which include any comments."""
    with suppress(DecodeError):
        yield read_file_content(str(path))
    if get_file_format(path.name) not in ("json", "jsonl", "pickle", "parquet"):
        # A damaged file is an error only if it becomes part of the test input.
        with suppress(*_DECODING_ERRORS):
            yield from (text.splitlines() for text in _read_texts(path.read_bytes()))


def _read_texts(content: bytes) -> Iterator[str]:
    if content.startswith(_GZIP_MAGIC):
        yield from _read_texts(gzip.decompress(content))
    elif content.startswith(_ZIP_MAGIC):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for name in archive.namelist():
                if get_file_format(name) != "json":
                    yield from _read_texts(archive.read(name))
    else:
        yield content.decode("utf-8", "replace")


class CredentialReplacer:
    """Overwrites each secret with a placeholder of the same size, so that offsets and quoting stay valid.

    Distinct secrets get distinct placeholders, so that ids and join keys stay distinct too.
    """

    def __init__(self, secrets: SecretSet) -> None:
        self._generated_secrets = sorted(secrets.credentials | secrets.suspects)
        self._weak_secrets = sorted(secrets.weak_secrets)
        self._numbers: dict[str, int] = {}

    def replace_in_file(self, path: str, content: bytes) -> bytes:
        """Return the content of the file `path` without secrets. Content without any is returned unchanged."""
        try:
            return self._replace_by_format(path, content)
        except _DECODING_ERRORS as error:
            message = f"Cannot remove credentials from {path}, because it cannot be decoded: {error}."
            raise DataError(
                [Problem(message, hint="Remove this file from the test input.", code=Code.ADAPTER_TEST_INPUT)]
            ) from None

    def _replace_by_format(self, path: str, content: bytes) -> bytes:
        if content.startswith(_GZIP_MAGIC):
            decompressed = gzip.decompress(content)
            replaced = self.replace_in_file(path.removesuffix(".gz"), decompressed)
            return content if replaced == decompressed else gzip.compress(replaced, mtime=0)
        if content.startswith(_ZIP_MAGIC):
            return self._replace_in_zip(content)
        if content.startswith(b"PAR1"):
            return self._replace_in_parquet(content)
        if get_file_format(path) == "pickle" or re.match(rb"\x80[\2-\5]", content):
            return self._replace_in_pickle(content)
        if content.startswith((b"\xff\xfe", b"\xfe\xff")):
            encoding = "utf-16-le" if content[0] == 0xFF else "utf-16-be"
            return self.replace_in_text(content.decode(encoding, "replace")).encode(encoding)
        if get_file_format(path) == "csv":
            return self._replace_in_csv(content)
        return self._replace_in_bytes(content)

    def replace_in_value(self, value: Any, name: str = "") -> Any:
        """Return decoded data, which is stored under `name`, without secrets."""
        if isinstance(value, dict):
            return {key: self.replace_in_value(member, str(key)) for key, member in value.items()}
        if isinstance(value, list | tuple):
            return type(value)(self.replace_in_value(element, name) for element in value)
        return self.replace_in_text(value, name) if isinstance(value, str) else value

    def replace_in_text(self, text: str, name: str = "") -> str:
        """Return `text`, which is stored under `name`, without secrets. Its size in UTF-8 is unchanged."""
        parts = []
        position = 0
        for start, end, secret in sorted(self._find_spans(text, name), key=lambda span: (span[0], -span[1])):
            if end > position:
                start = max(start, position)
                size = len(text[start:end].encode("utf-8", "surrogateescape"))
                parts += [text[position:start], self._make_placeholder(secret, size)]
                position = end
        return "".join(parts) + text[position:]

    def _find_spans(self, text: str, name: str) -> Iterator[tuple[int, int, str]]:
        for secret in self._generated_secrets:
            spans = chain(find_literal_spans(secret, text, is_case_sensitive=False), find_encoded_spans(secret, text))
            yield from ((start, end, secret) for start, end in spans)
        for secret in self._weak_secrets:
            is_distinctive = len(secret) >= _MIN_SEARCHED_LENGTH and secret.lower() not in COMMON_WORDS
            for start, end in find_word_spans(secret, text):
                assignment = _ASSIGNED_NAME.search(text, max(0, start - 100), start)
                is_assigned = classify_setting_name(assignment[1] if assignment else name)
                if is_assigned or (is_distinctive and not _KEY_END.match(text, end)):
                    yield start, end, secret
            yield from ((start, end, secret) for start, end in find_encoded_spans(secret, text))

    def _make_placeholder(self, secret: str, size: int) -> str:
        number = self._numbers.setdefault(secret, len(self._numbers))
        if secret.isdigit():  # it may be a JSON number
            return str(number + 1).rjust(size, "1")[-size:]
        return str(number).rjust(size, "x")[-size:]

    def _replace_in_bytes(self, content: bytes, name: str = "") -> bytes:
        return self.replace_in_text(content.decode("utf-8", "surrogateescape"), name).encode("utf-8", "surrogateescape")

    def _replace_in_csv(self, content: bytes) -> bytes:
        """Replace cell by cell, with the column's header as the name."""
        text = content.decode("utf-8", "surrogateescape")
        delimiter = max(",\t;", key=text.partition("\n")[0].count)
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))
        new_rows = rows[:1]
        for row in rows[1:]:
            new_rows.append(list(map(self.replace_in_text, row, chain(rows[0], repeat("")))))
        if new_rows == rows:
            return self._replace_in_bytes(content)
        output = io.StringIO()
        csv.writer(output, delimiter=delimiter).writerows(new_rows)
        return self._replace_in_bytes(output.getvalue().encode("utf-8", "surrogateescape"))

    def _replace_in_zip(self, content: bytes) -> bytes:
        output = io.BytesIO()
        has_changed = False
        with zipfile.ZipFile(io.BytesIO(content)) as archive, zipfile.ZipFile(output, "w") as new_archive:
            # Of several members with one name, readers use the last.
            for member in {member.filename: member for member in archive.infolist()}.values():
                original = archive.read(member)
                replaced = self.replace_in_file(member.filename, original)
                has_changed = has_changed or replaced != original
                new_archive.writestr(zipfile.ZipInfo(member.filename, member.date_time), replaced, zipfile.ZIP_DEFLATED)
            has_changed = has_changed or len(new_archive.infolist()) < len(archive.infolist())
        return output.getvalue() if has_changed else content

    def _replace_in_pickle(self, content: bytes) -> bytes:
        """Edit the string arguments of the opcodes. `pickletools` only parses them, and runs nothing."""
        result = bytearray(content)
        previous_string = ""
        for (opcode, argument, _), (_, _, end) in pairwise(pickletools.genops(content)):
            if isinstance(argument, str) and "BINUNICODE" in opcode.name and end is not None:
                start = end - len(argument.encode("utf-8", "surrogatepass"))
                result[start:end] = self._replace_in_bytes(content[start:end], previous_string)
                previous_string = argument
        # Bytes objects and the text protocol have no such arguments.
        generated_only = CredentialReplacer(SecretSet(frozenset(self._generated_secrets)))
        return generated_only._replace_in_bytes(bytes(result))

    def _replace_in_parquet(self, content: bytes) -> bytes:
        import pyarrow
        import pyarrow.parquet

        table = pyarrow.parquet.read_table(io.BytesIO(content))
        rows = table.to_pylist()
        new_rows = self.replace_in_value(rows)
        metadata = {key: self._replace_in_bytes(value) for key, value in (table.schema.metadata or {}).items()}
        if new_rows == rows and metadata == (table.schema.metadata or {}):
            return content
        output = io.BytesIO()
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(new_rows, table.schema.with_metadata(metadata)), output)
        return output.getvalue()


def reject_credentials(texts: Iterable[tuple[str, str]], secrets: SecretSet) -> None:
    """Raise DataError if one of the (path, text) pairs contains a credential of `secrets`."""
    for path, text in texts:
        for credential in secrets.credentials:
            for start, _ in find_literal_spans(credential, text, is_case_sensitive=True):
                line_number = text.count("\n", 0, start) + 1
                message = f"The adapter would contain a credential, in line {line_number} of {path}."
                raise DataError(
                    [
                        Problem(
                            message,
                            hint="Remove the credential from the mapping or its shape file.",
                            code=Code.ADAPTER_CREDENTIAL,
                        )
                    ]
                )
