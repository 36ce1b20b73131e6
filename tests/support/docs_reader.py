"""Parses rendered Markdown docs, and evaluates their English on a record.

It imports nothing from the engine, so it is an independent check that the docs agree with the conversion.
"""

import json
import math
import operator
import re

from markdown_it import MarkdownIt

CODE_SPAN = r"`([^`]+)`"
LINK = r"\[([^\]]+)\]\(#([\w-]+)\)"
ORDERINGS = {"below": operator.lt, "at most": operator.le, "above": operator.gt, "at least": operator.ge}
ADDITIVE_OPERATORS = {"+": operator.add, "\N{MINUS SIGN}": operator.sub}
MULTIPLICATIVE_OPERATORS = {"\N{MULTIPLICATION SIGN}": operator.mul, "\N{DIVISION SIGN}": operator.truediv}
ANY_OPERATOR = f"[{''.join(ADDITIVE_OPERATORS | MULTIPLICATIVE_OPERATORS)}]"


class PhraseSyntaxError(Exception):
    pass


def render_html(markdown):
    return MarkdownIt("commonmark").enable("table").render(markdown)


def get_summary(markdown):
    """Return `markdown` without its collapsed parts."""
    return re.sub(r"(?s)<details>.*?</details>\s*", "", markdown)


def get_section(markdown, title_prefix):
    return markdown.partition(f"## {title_prefix}")[2].partition("\n## ")[0]


def parse_tables(markdown):
    """Return each table as a list of rows, of which the first has the headings."""
    tables = re.findall(r"(?m)(?:^\|.*\n)+", markdown)
    return [[line[2:-2].split(" | ") for line in table.splitlines() if "| --- " not in line] for table in tables]


def find_rule_text(markdown, field_label):
    """Return the reference's sentences for an output field."""
    rows = [*table for table in parse_tables(markdown.partition("## Everything else")[2])]
    return next(row[1] for row in rows if re.sub("<a .*</a>", "", row[0]) == f"`{field_label}`")


def is_empty(value):
    return value is None or value is False or value in ("", [], {})


def is_number(value):
    return type(value) in (int, float)


def is_finite(value):
    return is_number(value) and math.isfinite(value)


def are_equal(left, right):
    return left == right and isinstance(left, bool) == isinstance(right, bool)


class PhraseEvaluator:
    """A recursive-descent interpreter of the docs' phrases.

    `records` has a record, or None, for each type name. A field without a type name belongs to `default_type`.
    """

    def __init__(self, markdown, records, default_type="", params=None):
        self.markdown = markdown
        self.records = records
        self.default_type = default_type
        self.params = params
        # The key that `*` in a path stands for.
        self.current_key = None
        self._remaining_text = ""

    def evaluate_condition(self, sentence):
        return self._parse_sentence(sentence, self._parse_condition)

    def evaluate_value(self, sentence):
        return self._parse_sentence(sentence, self._parse_value)

    def find_matching_row(self, decision_rows):
        """Return the index of the first row whose condition holds."""
        for index, (condition, *_) in enumerate(decision_rows):
            if condition == "Otherwise" or self.evaluate_condition(condition):
                return index
        raise AssertionError("No row of the decision table applies.")

    def _parse_sentence(self, sentence, parse):
        outer_text = self._remaining_text
        self._remaining_text = re.sub(r"^\[?\w", lambda match: match[0].lower(), sentence.removesuffix("."))
        result = parse()
        if self._remaining_text:
            raise PhraseSyntaxError(f"Unexpected {self._remaining_text!r} in {sentence!r}.")
        self._remaining_text = outer_text
        return result

    def _accept(self, pattern):
        match = re.match(pattern, self._remaining_text)
        if match:
            self._remaining_text = self._remaining_text[match.end() :]
        return match

    def _expect(self, pattern):
        match = self._accept(pattern)
        if not match:
            raise PhraseSyntaxError(f"Expected {pattern!r} at {self._remaining_text!r}.")
        return match

    def _parse_condition(self):
        operands = [self._parse_simple_condition()]
        connectives = set()
        while match := self._accept(" (and|or) "):
            connectives.add(match[1])
            operands.append(self._parse_simple_condition())
        assert len(connectives) < 2, "`and` and `or` need parentheses between them."
        return any(operands) if connectives == {"or"} else all(operands)

    def _parse_simple_condition(self):
        if match := self._accept(f"the {CODE_SPAN} exists"):
            return self.records[match[1]] is not None
        if match := self._accept(f"there is no {CODE_SPAN}"):
            return self.records[match[1]] is None
        if match := self._accept("always|never"):
            return match[0] == "always"
        # A parenthesis opens either a condition or the subject of one, so this backtracks.
        saved_text = self._remaining_text
        try:
            if self._accept(r"\("):
                result = self._parse_condition()
                self._expect(rf"\)(?! is | does | {ANY_OPERATOR})")
                return result
        except PhraseSyntaxError:
            self._remaining_text = saved_text
        if match := self._accept(LINK + "(?! is )"):
            label, value = self._evaluate_term(match[2])
            is_negated = label.lower() != match[1].lower()
            return value == (not is_negated)
        return self._parse_predicate(self._parse_sum())

    def _parse_predicate(self, subject):
        if match := self._accept(" (starts|does not start) with "):
            prefix = self._parse_sum()
            return (isinstance(subject, str) and subject.startswith(prefix)) == (match[1] == "starts")
        is_affirmative = not self._expect(" is (not )?")[1]
        properties = {
            "absent": subject is None,
            "present": subject is not None,
            "anything else, but not empty": not is_empty(subject),
            "anything else": True,
            "empty": is_empty(subject),
            "true": subject is True,
            "false": subject is False,
            "a finite number": is_finite(subject),
        }
        if match := self._accept("|".join(properties)):
            return properties[match[0]] == is_affirmative
        if match := self._accept(f"({'|'.join(ORDERINGS)}) "):
            bound = self._parse_sum()
            return (is_number(subject) and is_number(bound) and ORDERINGS[match[1]](subject, bound)) == is_affirmative
        conjunction = "and" if self._accept("none of ") else "or"
        candidates = [self._parse_sum()]
        while self._accept(rf"(, | {conjunction} )(?=`(\"[^`]*|-?[\d.]+|true|false)`(?! is| {ANY_OPERATOR}))"):
            candidates.append(self._parse_atom())
        is_member = any(are_equal(subject, candidate) for candidate in candidates)
        return is_member == (is_affirmative and conjunction == "or")

    def _parse_value(self):
        if self._accept("whether "):
            return self._parse_condition()
        value = self._parse_sum()
        while True:
            if self._accept(", or else "):
                fallback = self._parse_sum()
                value = fallback if is_empty(value) else value
            elif self._accept(", or if absent "):
                fallback = self._parse_sum()
                value = fallback if value is None else value
            elif self._accept(", rounded to "):
                digit_count = self._parse_sum()
                self._expect(" places")
                value = round(value, digit_count) if is_finite(value) else value
            elif self._accept(", clamped to between 0 and 1"):
                value = min(1, max(0, value)) if is_finite(value) else None
            else:
                return value

    def _parse_sum(self):
        return self._parse_operations(ADDITIVE_OPERATORS, self._parse_product)

    def _parse_product(self):
        return self._parse_operations(MULTIPLICATIVE_OPERATORS, self._parse_atom)

    def _parse_operations(self, operators, parse_operand):
        left = parse_operand()
        while match := self._accept(f" ([{''.join(operators)}]) "):
            right = parse_operand()
            left = operators[match[1]](left, right) if is_number(left) and is_number(right) else None
        return left

    def _parse_atom(self):
        if self._accept(r"\("):
            value = self._parse_value()
            self._expect(r"\)")
            return value
        if match := self._accept(f"the parameter {CODE_SPAN}"):
            return self.params[match[1]]
        if match := self._accept(LINK):
            _, value = self._evaluate_term(match[2])
            return value
        code = self._expect(CODE_SPAN)[1]
        try:
            return json.loads(code)
        except ValueError:
            return self._get_field(code.split("."))

    def _get_field(self, keys):
        type_name = keys.pop(0) if keys[0] in self.records else self.default_type
        value = self.records[type_name]
        for key in keys:
            if not isinstance(value, dict):
                return None
            value = value.get(self.current_key if key == "*" else key)
        return value

    def _evaluate_term(self, anchor):
        """Return the label and the value of the term that is defined at `anchor`."""
        label, definition = re.search(rf'<a name="{anchor}"></a>(.*?) \| (.*?)(?:<br>| \|)', self.markdown).groups()
        return label, self.evaluate_value(definition)
