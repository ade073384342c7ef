"""The hierarchical generator: a GRU over the photos starts a GRU over each sentence's words."""

from torch import Tensor, nn

from engine.recurrent.storyteller import Plan, Shape, Storyteller


class Generator(Storyteller):
    def __init__(self, shape: Shape) -> None:
        super().__init__(shape, context=0)
        self.project = nn.Linear(shape.features, shape.hidden, bias=False)
        self.norm = nn.BatchNorm1d(shape.hidden)
        self.encoder = nn.GRU(shape.hidden, shape.hidden, batch_first=True)

    def plan(self, features: Tensor) -> Plan:
        projected = self.project(self.standardise(features))
        seen = self.encoder(self.norm(projected.flatten(0, 1)).view_as(projected))[0]
        return Plan(self.decoder.starting_at(seen.flatten(0, 1).to(projected)), None)
