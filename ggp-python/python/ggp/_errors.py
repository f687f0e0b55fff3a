"""The exceptions of the package. The extension module raises them too."""


class Error(Exception):
    """The base of ggp's exceptions."""

    __module__ = "ggp"


class SheetError(Error, ValueError):
    """A rule sheet is faulty. The message is the compiler's, and `line` and `column` count from 1."""

    __module__ = "ggp"

    def __init__(self, message: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(message)
        self.line = line
        self.column = column


class IllegalMove(Error, ValueError):
    """The rules do not allow a move or an action."""

    __module__ = "ggp"


class WrongGame(Error, ValueError):
    """A state or a view belongs to another game."""

    __module__ = "ggp"


class Unsupported(Error):
    """The game is past a limit of its engine, or is not of the kind that is needed."""

    __module__ = "ggp"


class Declined(Error):
    """An agent will not play a game."""

    __module__ = "ggp"


class Unsolved(Error):
    """The solver gave up."""

    __module__ = "ggp"


class TournamentError(Error):
    """A tournament's file has a mistake, or its results cannot be used."""

    __module__ = "ggp"
