"""Evaluates the text of a limit, a C++ integer expression, and finds the inputs on both sides."""

import functools
import itertools
import re

from layout import INPUTS

BINARY = ["||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"]
PRECEDENCE = {name: level for level, names in enumerate(BINARY) for name in names.split()}
IN_PYTHON = {
    "/": "divide({0}, {1})",
    "%": "({0} - {1} * divide({0}, {1}))",
    "&&": "bool({0} and {1})",
    "||": "bool({0} or {1})",
}
TOKEN = re.compile(r"\w+|<<|>>|[<>=!]=|&&|\|\||\S")
LARGEST = {"int": 2**31 - 1, "unsigned": 2**32 - 1, "size_t": 2**40}


class NotOverParameters(Exception):
    """The text names another input, such as a parameter of a function with unseen callers."""


class Malformed(Exception):
    pass


def divide(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


class Translation:
    """From C++ to Python, whose integers do not overflow, as the limits assume."""

    def __init__(self, text):
        self.tokens, self.names = [*TOKEN.findall(text), ""][::-1], set()
        self.python = self.conditional()
        self.expect("")

    def accept(self, token):
        return self.tokens[-1] == token and self.tokens.pop() == token

    def expect(self, token):
        if not self.accept(token):
            raise Malformed

    def conditional(self):
        condition = self.binary(0)
        if not self.accept("?"):
            return condition
        chosen = self.conditional()
        self.expect(":")
        return f"({chosen} if {condition} else {self.conditional()})"

    def binary(self, level):
        left = self.operand()
        while PRECEDENCE.get(self.tokens[-1], -1) >= level:
            operator = self.tokens.pop()
            right = self.binary(PRECEDENCE[operator] + 1)
            left = IN_PYTHON.get(operator, f"({{}} {operator} {{}})").format(left, right)
        return left

    def operand(self):
        token = self.tokens.pop()
        if token in ("-", "+", "~", "!"):
            return f"({'not ' if token == '!' else token}{self.operand()})"
        if token in ("(", "min", "max"):
            if token != "(":
                self.expect("(")
            parts = [self.conditional()]
            while token != "(" and self.accept(","):
                parts.append(self.conditional())
            self.expect(")")
            return f"{token.strip('(')}({', '.join(parts)})"
        if number := re.fullmatch(r"(0x[\da-f]+|0|[1-9]\d*)[ul]*", token.lower()):
            return number[1]
        if token in ("true", "false"):
            return token.title()
        if token in INPUTS:
            self.names.add(token)
            return token
        raise NotOverParameters if token.isidentifier() or token == "*" else Malformed


class Condition:
    """`holds(m, n, u, z)` evaluates it, and `names` are the parameters in it."""

    def __init__(self, text):
        plain = text.replace("std::", "")
        # A generated main passes argv[2] to argv[5] as the parameters.
        for position, name in enumerate(INPUTS, 2):
            plain = re.sub(rf"ato[il]\(argv\[{position}\]\)|argv\[{position}\]", name, plain)
        # Python would round otherwise than a float does.
        if re.search(r"\b(double|float)\(", plain):
            raise NotOverParameters
        translation = Translation(plain)
        self.text, self.names = text, sorted(translation.names)
        function = f"lambda {', '.join(INPUTS)}: bool({translation.python})"
        self.evaluate = eval(function, {"divide": divide})

    def holds(self, *arguments):
        try:
            return self.evaluate(*arguments)
        except (ZeroDivisionError, ValueError):
            return False

    def boundaries(self, name, others):
        """Yields arguments that meet the condition and ones that do not, 1 apart in `name`."""

        def arguments(value):
            return tuple({**dict.fromkeys(INPUTS, 1), **others, name: value}.values())

        largest = LARGEST[INPUTS[name]]
        powers = [1 << bit for bit in range(largest.bit_length())]
        for low, high in itertools.pairwise([*powers, largest]):
            at_low = self.holds(*arguments(low))
            if at_low == self.holds(*arguments(high)):
                continue
            while high - low > 1:
                middle = (low + high) // 2
                same = self.holds(*arguments(middle)) == at_low
                low, high = (middle, high) if same else (low, middle)
            pair = arguments(low), arguments(high)
            yield pair if at_low else pair[::-1]


parse = functools.lru_cache(maxsize=10_000)(Condition)


def both_sides(condition, conditions):
    """Returns (inside, outside) pairs of arguments, where all `conditions` hold inside."""
    pairs = []
    names = sorted({name for other in conditions for name in other.names})
    for name in condition.names:
        rest = [other for other in names if other != name]
        for values in itertools.product([1, 3, 32, 256], repeat=len(rest)):
            found = [
                (inside, outside)
                for inside, outside in condition.boundaries(
                    name, dict(zip(rest, values, strict=True))
                )
                if all(other.holds(*inside) for other in conditions)
            ]
            if found:
                pairs += found
                break
    return pairs
