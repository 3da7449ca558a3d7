# What the robot does and why; sent on each change, and repeated at 1 Hz. Topic: robot/response.

string PLAY=play
# Calling a disengaged child back.
string INVITE=invite
# The invitations are used up.
string REST=rest
# Quiet after rough handling.
string PAUSE=pause
# Stopped by an adult.
string HOLD=hold
# Stopped because the IMU chain is silent or cannot be trusted.
string FAULT=fault
# Set to watch and not to react.
string OBSERVE=observe

# The stamp of the behavior/state that caused the change, or of the newest one before it.
# It is zero until the first behavior/state, and a repeat keeps it.
std_msgs/Header header

# Rises by one with each change, and starts again when the node does.
uint32 sequence

string mode
# What brought the change: one fixed word for programs, and a sentence for people.
string cause
string reason

# The last cue given, by its name in the policy table, and the `sequence` that gave it.
string cue
uint32 cue_sequence

# The factor between cmd_vel_in and cmd_vel, from 0 to 1.
float32 speed_scale
