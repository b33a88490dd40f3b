"""What leaving a `with` block does to an object that serves kernels."""

import abc
from typing import TypeVar

Self = TypeVar("Self", bound="Closing")


class Closing(abc.ABC):
    """Waits for its kernels, unless an exception ends the block."""

    @abc.abstractmethod
    def close(self) -> None:
        """Wait for the kernels, then release everything."""

    @abc.abstractmethod
    def _abandon(self) -> None:
        """Cancel the kernels, and release everything if they end soon."""

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is None:
            self.close()
        else:
            self._abandon()
