"""A learner's workspace, their progress in it, and the worked solutions."""
