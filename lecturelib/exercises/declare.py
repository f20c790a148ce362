"""How a lesson or an assignment declares its exercises and clickers."""

import copy
import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from . import source
from .attempt import Call, describe_error, quietly
from .clicker import Choice, Clicker
from .compare import Compare, close, same_partition, up_to_signs, within
from .delegation import LIBRARIES
from .key import Key
from .values import plain

__all__ = [
    "Choice",
    "Clicker",
    "Exercise",
    "close",
    "exercise",
    "same_partition",
    "up_to_signs",
    "within",
]

Cases = Callable[[np.random.Generator], Iterable[tuple[Any, ...]]]
PUBLIC_SEED = 0


@dataclass(frozen=True, eq=False)
class Exercise:
    """One declaration. Calling it calls the solution."""

    function: Callable[..., Any]
    cases: Cases | None
    hidden: Cases | None
    hints: list[str]
    mistakes: Mapping[str, Any]
    explanation: str
    compare: Compare
    forbidden: list[str]
    points: float

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.function(*arguments, **keywords)

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def prompt(self) -> str:
        return inspect.getdoc(self.function) or ""

    @cached_property
    def stub(self) -> str:
        """The cell that a student starts from."""
        return source.stub(self.function, is_value=self.cases is None)

    @cached_property
    def solution(self) -> str:
        """A cell that solves it, given `np`, `ll` and the earlier exercises."""
        return source.solution(self.function, is_value=self.cases is None)

    @cached_property
    def public_key(self) -> Key:
        """What `check` judges by."""
        return self.key(self.inputs(PUBLIC_SEED))

    def inputs(self, seed: int, *, hidden: bool = False) -> list[tuple[Any, ...]]:
        cases = self.hidden if hidden else self.cases
        # Copied one by one, in case the generator reuses an array.
        made = cases(np.random.default_rng(seed)) if cases else ()
        inputs = [copy.deepcopy(arguments) for arguments in made]
        if not all(isinstance(arguments, tuple) for arguments in inputs):
            raise ValueError(f"The cases of {self.name} must be tuples: `yield (X,)`.")
        return inputs

    def key(self, inputs: list[tuple[Any, ...]]) -> Key:
        """Work out what the solution and each known mistake give on these inputs."""
        every = inputs if self.cases else [()]
        with quietly():
            expected = [plain(self(*copy.deepcopy(arguments))) for arguments in every]
            mistakes = {
                message: [_mistaken(wrong, arguments) for arguments in every]
                for message, wrong in self.mistakes.items()
            }
        return Key(
            name=self.name,
            parameters=list(inspect.signature(self.function).parameters),
            inputs=inputs if self.cases else None,
            expected=expected,
            mistakes=mistakes,
            compare=self.compare,
            forbidden=self.forbidden,
            hints=self.hints,
        )


def _mistaken(wrong: Any, arguments: tuple[Any, ...]) -> Call:
    try:
        value = wrong(*copy.deepcopy(arguments)) if callable(wrong) else wrong
    except Exception as error:
        return Call(error=describe_error(error))
    return Call(plain(value))


def exercise(
    *,
    cases: Cases | None = None,
    hidden: Cases | None = None,
    hints: Sequence[str] = (),
    mistakes: Mapping[str, Any] | None = None,
    explanation: str = "",
    compare: Compare | None = None,
    forbid: Sequence[str] = (),
    allow: Sequence[str] = (),
    points: float = 1,
) -> Callable[[Callable[..., Any]], Exercise]:
    """Declare the decorated function as an exercise's name, prompt and solution.

    cases: takes a random generator and yields tuples of arguments, smallest first.
        Without it, the answer is a value: what the function returns.
    hidden: further cases, which only the grader uses.
    mistakes: a message for each wrong function (or value) that students give.
    compare: `compare(got, expected)`; by default they agree to 1e-6.
    forbid: dotted names of the library functions that the exercise replaces.
    allow: which of "scipy", "sklearn" and "lecturelib" an answer may call.
    """
    # One value has no other cases behind it, so 0 must not pass for 1e-9.
    default = close if cases else within(1e-6, floor=1e-9)

    def declare(function: Callable[..., Any]) -> Exercise:
        if cases is None and (hidden or inspect.signature(function).parameters):
            raise ValueError(f"{function.__name__} takes arguments: give it `cases=`.")
        return Exercise(
            function=function,
            cases=cases,
            hidden=hidden,
            hints=list(hints),
            mistakes=mistakes or {},
            explanation=explanation,
            compare=compare or default,
            forbidden=[*forbid, *(name for name in LIBRARIES if name not in allow)],
            points=points,
        )

    return declare
