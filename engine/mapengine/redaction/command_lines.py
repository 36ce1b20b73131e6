"""Finds passwords among command-line arguments, in shell syntax, in a printed list or in an argument list."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from .names import NAME_SUFFIXES, NameKind, classify_name, is_placeholder, looks_like_token
from .randomness import looks_generated
from .regex_backend import compile_pattern

# Program names, and a pattern for their arguments joined by NUL. The pattern's only group is the password.
_VALUE = r"([^\0]+)"
_PASSWORD_ARGUMENTS = {
    "curl|lftp": r"(?:-[a-zA-Z]{0,4}?[uU]\0?|--(?:proxy-)?user[\0=])(?:[^\0:,]*[:,](?=[^\0])|(?=[^\0]+:(?:\0|$)))"
    + _VALUE,
    "curl": r"(?:-b\0(?=[^\0]*=)|--oauth2-bearer[\0=])" + _VALUE,
    "https?|xh": r"-a\0[^\0:]*:" + _VALUE,
    "mysql[a-z]*|mariadb[a-z-]*|7z[ar]?|unrar|rar": "-p" + _VALUE,
    "login|mongo[a-z]*|cqlsh|twine|cypher-shell|xfreerdp": r"(?:-p[\0=]?|/p:)" + _VALUE,
    "sshpass": r"(?<=sshpass\0)(?:-v\0)?-p\0?" + _VALUE,
    "(?:redis|valkey)-cli": r"-a\0" + _VALUE,
    "ldap[a-z]+": r"-w\0?" + _VALUE,
    "sqlcmd|bcp|isql|ipmitool|mosquitto_[ps]ub|zip|unzip": r"-P\0?" + _VALUE,
    "smbclient|rpcclient": r"(?:-U\0?|--user[\0=])[^\0%]*%" + _VALUE,
    "openssl": r"(?:-k\0|pass:)" + _VALUE,
    "keytool|jarsigner": r"-[a-z]*pass\0" + _VALUE,
    "ssh-keygen": r"-[NP]\0" + _VALUE,
    "htpasswd": r"-[a-zA-Z]*b[a-zA-Z]*\0(?:[^\0]*\0)+([^\0]+)$",
    "sqlplus": r"\w+/([^\0@]+)",
}
_PROGRAM_RULES = [
    (re.compile(rf"(?:.*[/\\])?(?:{programs})(?:\.exe)?"), re.compile(rf"\0{arguments}"))
    for programs, arguments in _PASSWORD_ARGUMENTS.items()
]
# `-u USER -p VALUE` of any program. VALUE can also be a port, a priority or a database, so it must look generated.
_USER_AND_PASSWORD = re.compile(r"\0(?:-u|--user(?:name)?)\0[^\0-][^\0]*\0-p\0([^\0]+)")
_PASSWORD_OPTION = re.compile(r"--(?:pass|pw|token)|-(?:password|passwd|token)")

# Text that may start a command with a password. `prefilter` uses the same alternatives.
PROGRAM_NAMES = "|".join(_PASSWORD_ARGUMENTS)
OPTION_NAMES = rf"-u|--user(?:name)?|--pw|-[\w-]*(?i:{NAME_SUFFIXES})|set"
STDIN_CONSUMERS = r"--password-stdin|--with-token|sudo -S"
_COMMAND_START = rf"""(?:^|[^\w.-]|\\[nt]|[0-9]m)((?:{PROGRAM_NAMES})(?:\.exe)?|{OPTION_NAMES})(?:[ \t]|\\*["'], ?)"""
_PIPED_PASSWORD = rf"""echo (?:-n )?\\*["']?([^ \t\n\r"'|\\]+)\\*["']? ?\| ?[^|\n]*(?:{STDIN_CONSUMERS})"""

# A separator, and then an argument: an optional unquoted prefix with a quoted part, or an unquoted word.
_SHELL_ARGUMENT = re.compile(
    r"""(?:[ \t]|\\\r?\n){1,200}(?:"""
    r"""((?:-[\w-]{1,40}=?|[\w.@-]{1,80}[:%])?)\\{0,3}(["'])((?:(?!\2)[^\r\n]){0,2000}?)\\{0,3}\2"""
    r"""|(?![|;&<>])((?:[^ \t\r\n"'`\\\x1b;]|\\(?![nrt"'\\\r\n])|;(?![ \r\n]|$)){1,2000}))"""
)
_LIST_ELEMENT = re.compile(r"""\\{0,3}["'],\s{0,40}()\\{0,3}(["'])((?:(?!\2)[^\r\n]){0,2000}?)(?=\\{0,3}\2)()""")
_MAX_ARGUMENT_COUNT = 64


def _is_password_option(option: str, value: str) -> bool:
    if value.startswith("-") or not re.fullmatch(r"-[\w-]+", option, re.ASCII):
        return False
    if _PASSWORD_OPTION.fullmatch(option) or (option.startswith("--") and classify_name(option) is NameKind.CREDENTIAL):
        # Help text follows an option with a metavariable or prose, as in `--password to log in`.
        return not re.fullmatch(r"[A-Z_]{1,12}\W*|[a-z]{1,5}|option|argument|instead|<.*>", value)
    return option.startswith("--") and classify_name(option) is not None and looks_generated(value)


def find_password_arguments(arguments: Sequence[str]) -> Iterator[tuple[int, int, int]]:
    """Yield the index of each argument that contains a password, and the password's start and end in it."""
    command = "\0" + "\0".join(argument.replace("\0", " ") for argument in arguments)
    matches = [match for match in _USER_AND_PASSWORD.finditer(command) if looks_generated(match[1])]
    for program_pattern, argument_pattern in _PROGRAM_RULES:
        program_end = 0
        for argument in arguments:
            program_end += len(argument) + 1
            if program_pattern.fullmatch(argument):
                matches += argument_pattern.finditer(command, program_end)
                break
    for match in matches:
        if not is_placeholder(match[1]) and not match[1].startswith(("$(", "--")):
            start = match.start(1) - command.rindex("\0", 0, match.start(1)) - 1
            yield command.count("\0", 0, match.start(1)) - 1, start, start + len(match[1])
    for index, (name, value) in enumerate(pairwise(arguments), 1):
        # As in `aws configure set aws_secret_access_key VALUE`.
        is_assigned = index > 1 and arguments[index - 2] == "set" and classify_name(name) is NameKind.CREDENTIAL
        if not is_placeholder(value) and (
            _is_password_option(name, value) or (is_assigned and looks_like_token(value))
        ):
            yield index, 0, len(value)


def find_command_line_spans(text: bytes) -> Iterator[tuple[int, int]]:
    """Yield the byte range of each password that a command in `text` receives."""
    characters = text.decode("latin-1")
    position = 0
    # In a very long command, a first word that recurs is parsed again only after half of the argument limit.
    parsed_until: dict[bytes, int] = {}
    while command_start := compile_pattern(_COMMAND_START).search(text, position):
        first_word = command_start[1]
        position = command_start.end(1)
        if position < parsed_until.get(first_word, 0):
            continue
        arguments = list(_split_arguments(characters, position))
        if len(arguments) == _MAX_ARGUMENT_COUNT:
            parsed_until[first_word] = arguments[_MAX_ARGUMENT_COUNT // 2].start()
        values = [first_word.decode("latin-1"), *map(_get_argument_value, arguments)]
        for index, start, end in find_password_arguments(values):
            yield _locate(arguments[index - 1], start), _locate(arguments[index - 1], end - 1) + 1
    for match in compile_pattern(_PIPED_PASSWORD).finditer(text):
        if not is_placeholder(match[1].decode("latin-1")):
            yield match.span(1)


def _split_arguments(text: str, position: int) -> Iterator[re.Match[str]]:
    """Yield the arguments that follow `position`, up to the end of the command."""
    pattern = _SHELL_ARGUMENT if text[position] in " \t" else _LIST_ELEMENT
    for _ in range(_MAX_ARGUMENT_COUNT):
        if not (argument := pattern.match(text, position)):
            return
        yield argument
        position = argument.end()


def _get_argument_value(argument: re.Match[str]) -> str:
    return argument[4] or argument[1] + argument[3]


def _locate(argument: re.Match[str], offset: int) -> int:
    """Return the position in the text of the character at `offset` in the argument's unquoted value."""
    if argument[4]:
        return argument.start(4) + offset
    prefix_length = len(argument[1])
    return argument.start(1) + offset if offset < prefix_length else argument.start(3) + offset - prefix_length
