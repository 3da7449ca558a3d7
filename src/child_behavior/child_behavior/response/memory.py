"""What outlasts a restart: a hold, whose session it is, and what was learnt about that child."""

from pathlib import Path
from typing import Literal

from platformdirs import user_state_path
from pydantic import BaseModel, ConfigDict, ValidationError

from child_behavior.errors import InputError
from child_behavior.files import write_text
from child_behavior.response.preferences import Record

MAX_CODE_CHARACTERS = 64


class Memory(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    format_version: Literal[1] = 1
    held: bool = False
    participant: str = ""
    condition: str = ""
    invitations: dict[str, Record] = {}


def checked_code(name: str, text: str) -> str:
    """A participant code or a condition, as it goes into logs."""
    code = text.strip()
    if len(code) > MAX_CODE_CHARACTERS or not code.isprintable():
        raise InputError(f"The {name} must be one line of up to {MAX_CODE_CHARACTERS} characters.")
    return code


def memory_path(namespace: str) -> Path:
    return user_state_path("child-behavior") / "response" / namespace.strip("/") / "memory.json"


class MemoryFile:
    """With no path, nothing is read or written. A disk's trouble goes to `problem`."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self.problem = ""
        self.memory = self._load(path) if path else Memory()

    def keep(self, memory: Memory) -> None:
        if self._path is None or (memory == self.memory and not self.problem):
            return
        try:
            write_text(self._path, memory.model_dump_json(indent=2) + "\n")
            self.memory, self.problem = memory, ""
        except OSError as error:
            self.problem = (
                f"{self._path}: {error.strerror}. Until it can be written, a restart forgets "
                "a hold and what was learnt."
            )

    def _load(self, path: Path) -> Memory:
        try:
            return Memory.model_validate_json(path.read_bytes())
        except FileNotFoundError:
            return Memory()
        except (OSError, ValidationError) as error:
            cause = (
                error.strerror if isinstance(error, OSError) else "Damaged, or of a newer format"
            )
            self.problem = (
                f"{path}: {cause}. It may have held a hold, so the toy starts on hold. "
                "Resume writes it anew."
            )
            return Memory(held=True)
