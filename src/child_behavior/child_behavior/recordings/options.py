"""What a recording may not say about itself."""

from typing import Literal, Self

from pydantic import model_validator

from child_behavior.settings import Settings, setting

MAX_SECONDS = 864_000.0
MAX_RATE_HZ = 20_000.0


class ReadOptions(Settings):
    group = "recording"
    nodes = ("player",)

    imu_topic: str = setting("", "The IMU topic of a bag that has several.")
    image_topic: str = setting("", "The image topic of a bag that has several.")
    columns: str = setting(
        "", "A table's columns in order, in place of its header, such as t,ax,ay,az. - skips one."
    )
    time_column: str = setting("", "The clock of a table that has several: its name or number.")
    time_unit: Literal["", "s", "ms", "us", "ns"] = setting("", "The unit of a table's clock.")
    acceleration_unit: Literal["", "m/s^2", "g", "mg"] = setting(
        "", "The unit of the recorded acceleration."
    )
    counts_per_g: float = setting(
        0.0, "For acceleration in raw counts: how many make one g.", low=0, high=1e9
    )
    gyroscope_unit: Literal["", "rad/s", "deg/s", "mdeg/s"] = setting(
        "", "The unit of the recorded angular velocity."
    )
    counts_per_dps: float = setting(
        0.0, "For angular velocity in raw counts: how many make one deg/s.", low=0, high=1e9
    )
    sample_rate: float = setting(
        0.0, "The rate of a table that has no clock, in Hz.", low=0, high=MAX_RATE_HZ
    )
    video: str = setting("", "A video to join with the IMU recording.")
    offset: float = setting(
        0.0,
        "Seconds from the first IMU sample to the joined video's first frame.",
        low=-MAX_SECONDS,
        high=MAX_SECONDS,
    )
    start: float = setting(0.0, "Leave out what comes before this second.", low=0, high=MAX_SECONDS)
    end: float = setting(
        0.0, "Leave out what comes after this second; 0 reads to the end.", low=0, high=MAX_SECONDS
    )

    @model_validator(mode="after")
    def _agree(self) -> Self:
        if self.end and self.end <= self.start:
            raise ValueError(f"end ({self.end:g} s) must be later than start ({self.start:g} s)")
        if self.acceleration_unit and self.counts_per_g:
            raise ValueError("give acceleration_unit or counts_per_g, not both")
        if self.gyroscope_unit and self.counts_per_dps:
            raise ValueError("give gyroscope_unit or counts_per_dps, not both")
        return self
