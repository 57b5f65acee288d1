"""A learner's workspace, their progress in it, their practice, and the worked solutions."""
