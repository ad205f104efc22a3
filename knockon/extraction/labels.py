"""The order of the network's outputs, shared by training and by the exported model."""

# Per token, from the encoder pass.
NO_CUE, CUE_START, CUE_INSIDE = range(3)

# Per token, given one cue.
OUTSIDE, CAUSE_START, CAUSE_INSIDE, EFFECT_START, EFFECT_INSIDE = range(5)

# Per pair of events, the earlier in the sentence first.
NO_LINK, FORWARD, BACKWARD = range(3)
MARKED_LABELS = ("other", "e1->e2", "e2->e1")

# The longest sequence that the encoder reads at once, with its two special tokens.
MAX_TOKENS = 128
