"""The base of the package's plain values."""

import dataclasses
from typing import Any, ClassVar


class Record:
    """A dataclass that pickles by the names of its fields. A field that is added later needs a default."""

    __slots__ = ()
    __dataclass_fields__: ClassVar[dict[str, dataclasses.Field[Any]]]

    def __reduce__(self) -> tuple[Any, ...]:
        # That module imports every kind of record.
        from . import _pickles

        fields = {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}
        return _pickles.reduce(type(self).__name__, fields)
