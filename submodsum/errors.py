"""What goes wrong in ways that a user can mend. Messages give the place, the cause and the fix."""

import difflib
import importlib
import sys
import warnings
from collections.abc import Iterable, Sequence
from types import ModuleType


class SubmodsumError(ValueError):
    """An input or a request cannot be used as given."""


class AnnotationError(SubmodsumError):
    """An annotation cannot be used as written."""


class MissingExtraError(SubmodsumError, ImportError):
    """A feature needs an optional dependency that is not installed."""


class SubmodsumWarning(UserWarning):
    """The result is usable, but is not quite what was asked for."""


def warn(message: str) -> None:
    warnings.warn(message, SubmodsumWarning, stacklevel=3)


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or nothing if none is near.

    >>> did_you_mean("gaol", ["Goal", "Foul"])
    " Did you mean 'Goal'?"
    """
    spellings = {name.casefold(): name for name in known}
    nearest = difflib.get_close_matches(word.casefold(), spellings, n=1)
    return f" Did you mean {spellings[nearest[0]]!r}?" if nearest else ""


def first_few(names: Sequence[str], most: int) -> str:
    """A list for a message, which counts the names that it leaves out.

    >>> first_few(["a", "b", "c"], most=2)
    'a, b and 1 more'
    """
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if names[most:] else "")


def unknown_choice(what: str, word: object, known: Iterable[str]) -> SubmodsumError:
    choices = list(known)
    hint = did_you_mean(str(word), choices)
    return SubmodsumError(f"Unknown {what} {word!r}.{hint} Choose from: {', '.join(choices)}.")


def require(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say which extra brings it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        # The pip of this very Python finds submodsum installed, wherever that came from.
        install = f'{sys.executable} -m pip install "submodsum[{extra}]"'
        raise MissingExtraError(f"This needs {error.name}. Run: {install}") from error
