"""Training Show, Reward and Tell."""
