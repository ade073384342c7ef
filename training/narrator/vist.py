"""VIST's stories as examples for the narrator, with captions or the narrator's own notes."""

from pathlib import Path

from engine.errors import AlbumtaleError
from engine.narrator.brief import Brief, Scene
from engine.narrator.notes import Viewing
from engine.narrator.recognition import Recogniser
from engine.narrator.topics import Topic, TopicAgent
from engine.photo import UnreadablePhoto
from engine.recurrent.backbones import SIGLIP
from engine.recurrent.prose import as_sentence, as_title
from engine.runtime import Runtime
from engine.story import Shot
from training.data import captioned, official
from training.data.stories import Source
from training.loop import OnProgress
from training.narrator.examples import Example


def read_vist(data: Path, most: int, runtime: Runtime, on_progress: OnProgress) -> list[Example]:
    """The first `most` training stories that have all their photos and no name placeholder."""
    if official.recognises(data):
        stories = official.read(data, "train", SIGLIP)
    elif captioned.recognises(data):
        stories = captioned.read(data, "train", stand_ins=False)
    else:
        raise AlbumtaleError(f"{data} holds no stories: it needs .jsonl files, or VIST's.")
    stories = [s for s in stories if all(s.sources) and "[" not in s.text][:most]
    sources = list(dict.fromkeys(source for story in stories for source in story.sources))
    notes: dict[Source | None, str] = {s: as_sentence(s) for s in sources if isinstance(s, str)}
    if photos := [source for source in sources if isinstance(source, Path)]:
        taker = Recogniser(runtime.encoder, TopicAgent(runtime.encoder))
        for done, path in enumerate(photos):
            on_progress("Taking notes", done, len(photos))
            try:
                viewing = Viewing([path], runtime.embeddings([Shot(path)]), Brief((Scene(),)))
            except UnreadablePhoto:
                continue
            notes[path] = taker.take(viewing, Topic("", False))[0].text
    return [
        Example(
            Brief(tuple(Scene(notes[source]) for source in story.sources)),
            tuple(map(as_sentence, story.sentences)),
            as_title(story.title),
        )
        for story in stories
        if all(source in notes for source in story.sources)
    ]
