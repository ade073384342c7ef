import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop.library.search.query import When, parse
from engine.errors import AlbumtaleError
from tests.albums import ids_by_name
from tests.pictures import make_photo

ROME, SAO_PAULO = (41.89, 12.49), (-23.55, -46.63)
BOAT, DOG = np.array([1.0, 0, 0]), np.array([0, 1.0, 0])


@pytest.fixture
def find(library, root):
    make_photo(root / "a.jpg", "2024-08-10 10:00", position=ROME, people=["June Carter"])
    make_photo(root / "b.jpg", "2024-08-11 10:00", position=ROME, keywords=["東京タワー"])
    make_photo(root / "c.jpg", "2019-06-03 10:00", position=SAO_PAULO, caption="Crème brûlée")
    make_photo(root / "Graduation" / "d.jpg", "2019-03-06 10:00")
    library.scan([root])
    a, b, c, d = (ids_by_name(library)[f"{name}.jpg"] for name in "abcd")
    library.embeddings.store([a, b, c, d], [BOAT, DOG, [0.999, 0.04, 0], [0, 0, 1]], "model")
    library.stories.edit(library.streams.create([c, d]), "Long ago", {d: "We missed Rome 🎉"})
    library.events.rename(library.photos.get(b).event_id, "Colosseum day")

    def names(text, vector=None, fingerprint="model", **options):
        return "".join(p.path.stem for p in library.search(text, vector, fingerprint, **options))

    return names


def test_by_date_place_and_words(find):
    expected = {
        "2024": "ba",
        "2018-2020": "cd",
        "August 2024": "ba",
        "10 Aug 2024": "a",
        "August 11th, 2024": "b",
        "2024-08-10": "a",
        "2019-06": "c",
        "03/06/2019": "cd",
        "march": "d",
        "June": "ca",
        "2024-02-31": "",
        "rome": "bad",
        "photos from Rome, Italy": "ba",
        "Rome 2019": "d",
        "sao paulo": "c",
        "BRAZIL": "c",
        "creme brulee": "c",
        "missing": "d",
        "long ago": "cd",
        "colosseum": "b",
        "graduat": "d",
        "東京": "b",
        "🎉": "d",
        "nothing like it": "",
        " ": "",
    }
    assert {text: find(text) for text in expected} == expected


def test_by_meaning_within_a_place_or_a_date(find):
    assert find("boats", BOAT) == "ac"
    assert find("boats", BOAT, limit=1) == "a"
    assert find("boats in Brazil", BOAT) == find("boats 2019", BOAT) == "c"
    assert find("colosseum", BOAT) == "bac"
    assert find("giraffes", np.array([-1, 0.01, 0.01])) == ""
    assert find("2024", DOG) == "ba"


def test_vectors_of_another_model_are_never_compared(library, find):
    assert find("boats", BOAT, "another") == ""
    library.embeddings.store([ids_by_name(library)["d.jpg"]], [[1.0, 0]], "another")
    assert find("boats", np.array([1.0, 0]), "another") == "d"


def test_a_warm_search_sees_later_changes(library, find):
    assert find("dogs", DOG) == "b"
    named = ids_by_name(library)
    library.embeddings.store([named["a.jpg"]], [DOG], "model")
    library.hiding.hide_photos([named["b.jpg"]])
    assert find("dogs", DOG) == "a"


def test_no_model_is_needed_for_dates_and_places(library, find):
    assert not library.search_needs_meaning("Rome in August 2024")
    assert library.search_needs_meaning("boats in Rome")


def test_any_text_is_only_text(find):
    pieces = st.sampled_from(['"', "*", "NEAR(", " OR ", "-", "^", "text:", "'", "%", "2024", " "])

    @given(st.lists(pieces | st.text(max_size=4), max_size=6).map("".join))
    def check(text):
        assert len(set(found := find(text, BOAT))) == len(found)

    check()
    with pytest.raises(AlbumtaleError, match="1,000"):
        find("a" * 1001)


def test_may_and_march_are_words_unless_they_must_be_months():
    assert parse("a march for peace", ()).dates == ()
    assert parse("roses in May", ()).dates == (When(None, 5, None),)


def test_letters_with_strokes_and_joined_letters_match_their_plain_spelling(library, root):
    names = {
        "Łódź": "lodz",
        "Đà Nẵng": "da nang",
        "Große Straße": "grosse strasse",
        "Ærøskøbing": "aeroskobing",
        "Diyarbakır": "diyarbakir",
        "Þórsmörk": "thorsmork",
        "Sacré-Cœur": "sacre coeur",
    }
    for number, name in enumerate(names):
        make_photo(root / f"{number}.jpg", f"2020-02-02 10:0{number}", caption=name)
    make_photo(root / "north.jpg", "2021-02-02 10:00", position=(69.65, 18.96))
    library.scan([root])
    for name, plain in names.items():
        for text in (name, name.upper(), plain, plain[:-1]):
            assert [photo.caption for photo in library.search(text)] == [name], text
    assert [photo.place for photo in library.search("tromso")] == ["Tromsø"]
    assert not library.search_needs_meaning("tromso")


def test_any_mix_of_spellings_finds_any_other(library, story):
    pairs = ["ø o", "Ø o", "ǿ o", "ł l", "Đ d", "ð d", "ß ss", "ẞ ss", "æ ae", "ı i", "s s", "e e"]
    letter = st.sampled_from([pair.split() for pair in [*pairs, "ing ing"]])

    @given(st.lists(letter.flatmap(st.permutations), min_size=1, max_size=8))
    def check(letters):
        written, typed = ("q" + "".join(side) for side in zip(*letters, strict=True))
        library.stories.edit(story.id, title=written)
        assert len(library.search(typed)) == 5

    check()
    library.stories.edit(story.id, title="ø" * 40)
    assert len(library.search("o" * 40)) == 5
