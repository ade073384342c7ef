import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import AlbumtaleError
from training.recipe import share_steps
from training.srt.recipe import SrtRecipe
from training.tavst.recipe import TavstRecipe


@given(st.lists(st.integers(0, 999), min_size=1, max_size=4).filter(any), st.integers(1, 5000))
def test_shared_steps_add_up_and_reach_every_planned_stage(lengths, total):
    planned = dict(zip("abcd", lengths, strict=False))
    steps = share_steps(planned, total)
    assert sum(steps.values()) == total
    assert min(steps.values()) >= 0
    if total >= 4:
        assert [n > 0 for n in steps.values()] == [n > 0 for n in lengths]


@pytest.mark.parametrize("recipe", [TavstRecipe, SrtRecipe])
def test_every_preset_changes_something_and_a_setting_has_the_last_word(recipe):
    assert all(recipe.choose([preset]) != recipe() for preset in recipe.PRESETS)
    assert recipe.choose(["small"], ["hidden=64", "decay=False"]).hidden == 64


@pytest.mark.parametrize(
    "change", ["hidden=1.5", "hidden=7", "alpha=2", "alpha=nan", "beam", "topics=1", "colour=red"]
)
def test_a_bad_setting_is_named(change):
    with pytest.raises(AlbumtaleError, match=change.partition("=")[0]):
        TavstRecipe.choose(changes=[change])
