"""Show, Reward and Tell (Wang et al., AAAI 2018)."""
