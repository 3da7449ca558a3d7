"""The settings of the engagement chain."""

from pathlib import Path
from typing import ClassVar, Literal, Self

from pydantic import model_validator

from child_behavior.models.faces import cache_folder
from child_behavior.settings import Settings, setting


class EngagementSettings(Settings):
    group: ClassVar[str] = "engagement"
    nodes: ClassVar[tuple[str, ...]] = ("engagement_node",)

    model: str = setting("", "Folder of a trained model. Empty: the shipped one, of cues.")
    method: Literal["cues", "paper"] = setting(
        "cues", "Which kind of model `train engagement` fits. Only one of cues is shipped."
    )
    face_models: str = setting(
        "", "Folder of the face models. Empty: the cache that `models fetch` fills."
    )
    embedding_file: str = setting(
        "",
        "The paper method's face network: dlib's weights or an ONNX file. "
        "Empty: dlib's file, under its own name, among the face models.",
    )
    image_transport: Literal["raw", "compressed"] = setting(
        "raw", "Whether pictures come on the image topic itself or on its /compressed."
    )
    attention_yaw: float = setting(
        0.0,
        "Where an attending child's head points, in degrees from the camera "
        "towards the picture's left.",
        low=-45,
        high=45,
    )
    attention_pitch: float = setting(
        0.0,
        "Where an attending child's head points, in degrees above the camera.",
        low=-45,
        high=45,
    )
    region_left: float = setting(
        0.0, "Left limit of the child's face, as a share of the upright width.", low=0, high=1
    )
    region_right: float = setting(
        1.0, "Right limit of the child's face, as a share of the upright width.", low=0, high=1
    )
    region_top: float = setting(
        0.0, "Upper limit of the child's face, as a share of the upright height.", low=0, high=1
    )
    region_bottom: float = setting(
        1.0, "Lower limit of the child's face, as a share of the upright height.", low=0, high=1
    )
    min_face_size: float = setting(
        0.05, "Smaller faces are ignored; a share of the picture's shorter side.", low=0, high=1
    )
    look_away_s: float = setting(
        0.8, "Seconds of looking away, or of being out of view, that count.", low=0, high=60
    )
    look_back_s: float = setting(0.4, "Seconds of attending that count.", low=0, high=60)
    protocol: str = setting(
        "", "Table of an assessment's stages and their directions of attention. Empty: Rapid ABC."
    )
    publish_face: bool = setting(False, "Publish the child's face on engagement/face.")
    publish_annotated: bool = setting(
        False, "Publish the camera's picture, with what was found, on engagement/annotated."
    )

    @model_validator(mode="after")
    def _region_has_room(self) -> Self:
        for first, second in (("region_left", "region_right"), ("region_top", "region_bottom")):
            if getattr(self, first) >= getattr(self, second):
                raise ValueError(f"engagement.{first} must be less than engagement.{second}")
        return self

    @property
    def face_folder(self) -> Path:
        return Path(self.face_models).expanduser() if self.face_models else cache_folder()
