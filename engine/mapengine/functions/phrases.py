"""Declares how the generated docs describe a call. Each `{}` in a template stands for one argument."""

from typing import NamedTuple


class StepPhrase(NamedTuple):
    """Text that follows the subject, as in "`a`, rounded". It has a template for each argument count."""

    templates: tuple[str, ...]


class NounPhrase(NamedTuple):
    """A noun for the result, such as "the length of {}"."""

    template: str


class PredicatePhrase(NamedTuple):
    """The statements that a function with a boolean result is true, and that it is false."""

    template: str
    negated_template: str


class OperatorPhrase(NamedTuple):
    """An infix sign between two arguments."""

    sign: str
    is_multiplicative: bool = False


# A string is the only template of a step.
FunctionPhrase = str | StepPhrase | NounPhrase | PredicatePhrase | OperatorPhrase
