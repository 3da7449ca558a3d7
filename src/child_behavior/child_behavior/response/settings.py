"""The `response.` settings. What the toy says and shows is in the policy table."""

from child_behavior.settings import Settings, setting


class ResponseSettings(Settings):
    group = "response"
    nodes = ("robot_response_node",)

    policy: str = setting("", "Path of the policy table; empty for the shipped one.")
    observe_only: bool = setting(False, "Report and alert, but give no cue and allow no motion.")
    learning: bool = setting(
        True, "Prefer the invitations that bring this child back. If false, they take turns."
    )
    seed: int = setting(0, "Seeds the choice of invitations, so that a replay repeats.", low=0)
    remember: bool = setting(
        True, "Keep a hold, the participant and what was learnt across restarts. False in a replay."
    )
    look_away_s: float = setting(
        2.0,
        "Seconds without a look or a touch before the child counts as away.",
        low=0.5,
        high=600,
    )
    max_invitations: int = setting(3, "Invitations in a row before the toy rests.", low=0, high=20)
    cue_gap_s: float = setting(
        1.5,
        "Least seconds between two cues. Only the cue that begins a pause does not wait.",
        low=0.5,
        high=600,
    )
    rough_memory_s: float = setting(
        60.0,
        "Seconds for which an act counts towards an alert, and a second accident is not forgiven.",
        low=1,
        high=3600,
    )
    rough_acts_to_alert: int = setting(
        3, "Rough acts within rough_memory_s that alert the adult.", low=1, high=100
    )
    calm_pace: float = setting(
        0.7,
        "Factor on the speed for each recent rough act, three at most; 1 keeps the pace.",
        low=0,
        high=1,
    )
    pace_recovery_s: float = setting(
        30.0, "Seconds of calm after a pause that undo one such factor.", low=1, high=3600
    )
    imu_timeout_s: float = setting(
        0.5, "Seconds without behavior/state before the robot stops.", low=0.1, high=3600
    )
    engagement_timeout_s: float = setting(
        3.0, "Seconds without engagement/state before invitations stop.", low=0.1, high=3600
    )
    command_timeout_s: float = setting(
        0.5, "Seconds without cmd_vel_in before cmd_vel is zero.", low=0.1, high=3600
    )
    stamped_twists: bool = setting(False, "Use TwistStamped, not Twist, on cmd_vel_in and cmd_vel.")
