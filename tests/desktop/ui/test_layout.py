from hypothesis import given
from hypothesis import strategies as st

from desktop.ui.gallery.layout import Metrics, Section, arrange
from desktop.ui.story.rows import rows_of

sections = st.lists(
    st.builds(Section, st.integers(0, 14), st.sampled_from(["", "2020"]), cards=st.booleans()),
    max_size=4,
)


@given(sections, st.integers(500, 3800), st.data())
def test_tiles_keep_their_order_stay_on_the_page_and_never_overlap(sections, width, data):
    count = sum(section.count for section in sections)
    aspects = data.draw(st.lists(st.floats(0.5, 3), min_size=count, max_size=count))
    layout = arrange(sections, aspects, width, Metrics())
    assert len(layout.tiles) == count
    for n, (left, top, wide, tall) in enumerate(layout.tiles):
        assert 0 < left < left + wide < width and top + tall < layout.height
        assert n in layout.between(top + tall - 1, top + tall - 1)
        for next_left, next_top, _, _ in layout.tiles[n + 1 : n + 2]:
            assert next_top > top + tall or (next_top == top and next_left > left + wide)
        below = layout.tiles[layout.nearest_in_row(n, 1)][1]
        assert below == min((box[1] for box in layout.tiles if box[1] > top), default=top)


@given(st.lists(st.floats(0.66, 2.8), max_size=10))
def test_every_photo_of_a_story_gets_a_row(aspects):
    rows = rows_of(aspects)
    assert sum(rows) == len(aspects) and all(1 <= row <= 4 for row in rows)


def test_five_landscapes_open_with_the_two_large_ones():
    assert rows_of([1.5] * 5) == [2, 3]
