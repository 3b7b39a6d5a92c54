"""Refusals of a caller's input. Each says what arrived and what to change."""


class InputError(Exception):
    """Input that cannot be answered, with a stable `code` for programs and a `detail` for people."""

    status = 400

    def __init__(self, code: str, detail: str) -> None:
        super().__init__(detail)
        self.code = code
        self.detail = detail

    def __reduce__(self) -> tuple[type, tuple[str, str]]:
        """Lets the error come back from another process, such as one of a pool."""
        return type(self), (self.code, self.detail)

    def within(self, place: str) -> "InputError":
        """The same error, said of one part of the request."""
        return type(self)(self.code, f"In {place}: {self.detail}")


class Unreadable(InputError):
    """The bytes are not what their format requires."""


class TooLarge(InputError):
    """The input is over a limit."""

    status = 413


class Unsupported(InputError):
    """The format is known, and is not one that we read."""

    status = 415


class Unusable(InputError):
    """The input was read, but holds no plot that can be judged as asked."""

    status = 422


def beyond_floats() -> Unusable:
    return Unusable(
        "overflow",
        "The values span too many orders of magnitude to compute with. Rescale them, take logarithms, or drop the "
        "placeholders for missing values.",
    )
