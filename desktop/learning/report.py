"""What came of learning, for the window and the command line alike."""

from dataclasses import dataclass

from desktop import wording
from desktop.learning.shelf import Kept, Shelf
from desktop.library import Library
from training.learning.verdict import Verdict


@dataclass(frozen=True)
class Report:
    name: str  # of the new writer, which is kept whatever the verdict
    rival: str
    verdict: Verdict
    switched: bool
    photos: dict[int, tuple[int, ...]]  # the ids of those in each sample, by its story's

    @property
    def headline(self) -> str:
        if self.switched:
            return f"New stories are now written by {self.name}."
        if self.verdict.better:
            return f"{self.name} did better than {self.rival}. Switch to it when you like."
        fault = "less true to the photos" if self.verdict.closer else "no closer to your stories"
        return f"Nothing was switched: {self.name} is {fault} than {self.rival}. It is kept."

    @property
    def details(self) -> list[str]:
        verdict = self.verdict
        taught = wording.count(len(verdict.taught), "story", "stories")
        return [
            f"Learned from {taught}, and judged on {len(verdict.samples)} others.",
            "Surprise at your words, where less is better: {:.2f} before, {:.2f} after.".format(
                *verdict.loss
            ),
            "Truth to the photos, where 50 is chance: "
            f"{100 * verdict.truth[0]:.0f} before, {100 * verdict.truth[1]:.0f} after.",
        ]


def describe(kept: Kept) -> str:
    if not kept.kind:
        return "Damaged, or made by a newer Albumtale"
    stories = wording.count(len(kept.taught), "story", "stories")
    made = f"Learned from {stories}" if kept.taught else "Trained"
    outcome = "Did not do better" if kept.figures.get("better") is False else ""
    return wording.dotted(made, kept.kind, wording.moment(kept.created), outcome)


def after_forgetting(library: Library) -> str:
    """Names the writers that learned from a story which is gone. Empty if there are none."""
    present = set(library.stories.ids(with_deleted=True))
    names = ", ".join(x.name for x in Shelf(library.folder).all() if not present >= set(x.taught))
    return names and f"What was learned from erased stories stays until you delete: {names}."
