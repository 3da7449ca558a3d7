"""An assessment's stages, the prompts in each, and where the child should be looking."""

import unicodedata
from dataclasses import dataclass
from pathlib import Path

from child_behavior.engagement.settings import EngagementSettings
from child_behavior.engagement.sighting import Attention
from child_behavior.tables import Row, read_table

RAPID_ABC = Path(__file__).with_name("rapid_abc.csv")
_MAX_DEGREES = 45
_ANGLES = {"attention_yaw", "attention_pitch"}


@dataclass(frozen=True)
class Protocol:
    """Names are compared by `name_key`. A stage that is not listed is allowed."""

    usual_attention: Attention
    attention_by_stage: dict[str, Attention]
    stage_by_stimulus: dict[str, str]
    stages: dict[str, str]

    def stage_named(self, name: str) -> str:
        """The stage as the protocol spells it; empty if it has none of that name."""
        return self.stages.get(name_key(name), "")

    def attention(self, stage: str) -> Attention:
        return self.attention_by_stage.get(name_key(stage), self.usual_attention)

    def stage_of(self, stimulus: str) -> str:
        return self.stage_by_stimulus.get(name_key(stimulus)) or self.stage_named(stimulus)


def name_key(name: str) -> str:
    """A stage or stimulus without its letter case, spacing and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))


def read_protocol(settings: EngagementSettings) -> Protocol:
    path = Path(settings.protocol or RAPID_ABC).expanduser()
    usual = Attention(settings.attention_yaw, settings.attention_pitch)
    directions: dict[str, Attention] = {}
    stages: dict[str, str] = {}
    names: dict[str, str] = {}
    for row in read_table(path, ("stage", "stimulus")):
        stage = names.setdefault(name_key(row.required("stage")), row.text("stage"))
        stimulus = name_key(row.text("stimulus"))
        if stimulus and stages.setdefault(stimulus, stage) != stage:
            raise row.error(f"'{row.text('stimulus')}' is in two stages; rename one.")
        if strange := {name for name in row.cells if "yaw" in name or "pitch" in name} - _ANGLES:
            raise row.error(f"rename '{min(strange)}' to attention_yaw or attention_pitch.")
        if row.text("attention_yaw") or row.text("attention_pitch"):
            attention = Attention(
                _degrees(row, "attention_yaw", usual.yaw),
                _degrees(row, "attention_pitch", usual.pitch),
            )
            if directions.setdefault(name_key(stage), attention) != attention:
                raise row.error(f"the stage '{stage}' has two directions; give it one.")
    return Protocol(usual, directions, stages, names)


def _degrees(row: Row, column: str, usual: float) -> float:
    angle = row.optional_number(column)
    if angle is not None and abs(angle) > _MAX_DEGREES:
        raise row.error(f"'{column}' is {angle:g}; give degrees from -45 to 45.")
    return usual if angle is None else angle
