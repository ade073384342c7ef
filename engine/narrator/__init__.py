"""The default writer: a topic agent, a story agent and two critics on pretrained models."""
