from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop.library import Library
from engine.errors import AlbumtaleError
from engine.story import Telling
from tests.albums import ids_by_name, make_album, words, write, write_all
from tests.pictures import make_photo


def photo_ids(story):
    return [sentence.photo.id for sentence in story.sentences]


def test_a_story_survives_a_restart(library, story):
    with Library.open(library.home) as again:
        assert again.stories.get(story.id) == story
    assert story.edited and [sentence.own for sentence in story.sentences].count(True) == 1
    assert (story.start, story.writer) == (datetime(2021, 6, 5, 14), "narrator")


def test_a_writer_leaves_own_words_alone(library, story):
    library.stories.edit(story.id, title="Mine")
    write(library, story.id, "Second")
    title, *sentences = words(library.stories.get(story.id))
    assert (title, sentences.pop(1)) == ("Mine", "My own words.")
    assert all(sentence.startswith("Second") for sentence in sentences)


def test_replacing_own_words_can_be_undone(library, story):
    before = library.stories.versions(story.id)[0]
    write(library, story.id, "Second", replace_own=True)
    assert not library.stories.get(story.id).edited
    library.stories.revert(story.id, before.id)
    assert library.stories.get(story.id) == story
    changes = [version.change for version in library.stories.versions(story.id)]
    assert changes == ["reverted", "written", "sentence", "written"]


def test_rewriting_one_sentence_leaves_the_rest(library, story):
    last = photo_ids(story)[-1]
    write(library, story.id, "Second", only_photo=last, replace_own=True)
    assert words(library.stories.get(story.id)) == [*words(story)[:-1], f"Second {last}."]


def test_photos_changed_while_the_writer_worked(library, story):
    order = photo_ids(story)
    library.streams.set_photos(story.id, order[:0:-1])
    library.stories.save(story.id, Telling("T", "t", tuple("abcde")), order, "narrator")
    assert words(library.stories.get(story.id)) == ["T", "e", "d", "c", "My own words."]


def test_sentences_leave_and_return_with_their_photos(library, story, root):
    make_photo(root / "extra.jpg", "2020-01-01 10:00")
    library.scan()
    order, extra = photo_ids(story), ids_by_name(library)["extra.jpg"]
    library.streams.set_photos(story.id, [extra, order[0]])
    assert words(library.stories.get(story.id))[1:] == ["", words(story)[1]]
    assert library.streams.unwritten() == [story.id]
    library.streams.set_photos(story.id, order)
    assert words(library.stories.get(story.id)) == words(story)


def test_the_first_words_on_a_stream_can_be_undone(library, root, walk):
    library.scan([root])
    (stream_id,) = library.streams.unwritten()
    library.stories.edit(stream_id, title="By hand")
    assert library.events.timeline()[0].title == "By hand"
    library.stories.revert(stream_id, library.stories.versions(stream_id)[1].id)
    assert library.stories.find(stream_id) is None


def test_saving_unchanged_text_is_no_edit(library, story):
    before = library.stories.versions(story.id)
    library.stories.edit(story.id, story.title, {photo_ids(story)[0]: story.sentences[0].text})
    assert library.stories.get(story.id) == story and library.stories.versions(story.id) == before


def test_a_selection_is_a_story_beside_the_others(library, story):
    chosen = photo_ids(story)[3:1:-1]
    selection = write(library, library.streams.create(chosen))
    library.scan()
    streams = library.streams.of_event(story.event_id)
    assert [stream.id for stream in streams] == [story.id, selection]
    assert streams[1].photo_ids == tuple(chosen) and streams[1].selection


def test_a_deleted_story_stays_away_until_it_is_brought_back(library, story, root):
    library.streams.delete(story.id)
    make_photo(root / "more.jpg", "2021-06-05 14:07")
    library.scan()
    assert library.streams.of_event(story.event_id) == library.stories.ids() == []
    library.streams.undelete(story.id)
    assert library.stories.get(story.id) == story


def test_a_refused_edit_changes_nothing(library, story):
    first = photo_ids(story)[0]
    for sentences in ({999: "x"}, {first: "x" * 20_001}, {first: "\udce9"}):
        with pytest.raises(AlbumtaleError):
            library.stories.edit(story.id, "New title", sentences)
    for photos in ([], [first, 999]):
        with pytest.raises(AlbumtaleError):
            library.streams.set_photos(story.id, photos)
    assert library.stories.get(story.id) == story


def test_any_text_comes_back_as_typed(library, story):
    @given(st.text(min_size=1).filter(lambda text: text == text.strip()))
    def check(text):
        library.stories.edit(story.id, text, {photo_ids(story)[0]: text})
        assert words(library.stories.get(story.id))[:2] == [text, text]

    check()


def test_listing_for_export_and_for_learning(library, story, root):
    make_album(root / "old", "2019-12-31 20:00", prefix="q")
    library.scan()
    (old,) = write_all(library)
    assert library.stories.ids() == [old, story.id]
    assert library.stories.ids(year=2019) == [old] and library.stories.ids(year=2020) == []
    assert library.stories.ids(event_id=story.event_id) == [story.id]
    assert [own.id for own in library.stories.own()] == [story.id]
    library.stories.approve(old)
    assert {own.id for own in library.stories.own()} == {old, story.id}
    write(library, old, "Second")
    assert not library.stories.get(old).approved


def test_a_writer_gets_trusted_facts_and_hints(library, root):
    make_album(root / "rome", position=(41.89, 12.49), people=["Ana"], caption="Forum.")
    make_photo(root / "scan.jpg", modified="2001-01-01")
    library.scan([root])
    (stream_id,), named = library.streams.unwritten(), ids_by_name(library)
    library.embeddings.store([named["p00.jpg"]], [[0.6, 0.8]], "model")
    library.hints.set("photo", named["p00.jpg"], "Ana's birthday.")
    library.hints.set("story", stream_id, "a hot day")
    library.hints.set("folder", root, "our honeymoon")
    library.hints.set("folder", root / "elsewhere", "a funeral")
    shot = library.streams.shots(stream_id, "model")[named["p00.jpg"]]
    assert (shot.place, shot.people, shot.caption) == ("Rome", ("Ana",), "Ana's birthday. Forum.")
    assert shot.embedding == pytest.approx([0.6, 0.8], abs=1e-3)
    assert library.streams.shots(stream_id, "another model")[named["p00.jpg"]].embedding is None
    assert library.hints.for_stream(stream_id) == "a hot day; our honeymoon"
    (weak,) = library.streams.shots(library.streams.create([named["scan.jpg"]]), None).values()
    assert weak.taken is None
