"""Where a client keeps what it asked for and the entropy that it sent."""

from collections import UserDict
from collections.abc import Iterator, MutableMapping
from typing import Any

MOST_KEPT = 20_000  # in memory


class Recent(UserDict[str, Any]):
    def __setitem__(self, name: str, value: Any) -> None:
        super().__setitem__(name, value)
        if len(self) > MOST_KEPT:
            self.data.pop(next(iter(self.data)), None)


class Part(MutableMapping[str, Any]):
    """One player's entries in their app's store."""

    def __init__(self, whole: MutableMapping[str, Any], ref: str) -> None:
        self.whole, self._prefix = whole, f"player {ref!r} "

    def __getitem__(self, name: str) -> Any:
        return self.whole[self._prefix + name]

    def __setitem__(self, name: str, value: Any) -> None:
        self.whole[self._prefix + name] = value

    def __delitem__(self, name: str) -> None:
        del self.whole[self._prefix + name]

    def __iter__(self) -> Iterator[str]:
        names = (name for name in list(self.whole) if name.startswith(self._prefix))
        return (name.removeprefix(self._prefix) for name in names)

    def __len__(self) -> int:
        return sum(1 for _name in self)


def lasts(kept: MutableMapping[str, Any]) -> bool:
    """Whether it may outlast the process."""
    return not isinstance(kept.whole if isinstance(kept, Part) else kept, Recent)
