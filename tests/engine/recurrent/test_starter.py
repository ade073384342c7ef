import pytest

import resources
from engine.recurrent.prose import words_of


def test_the_starter_is_small_and_has_a_model_card():
    files = list((resources.ROOT / "tavst").iterdir())
    assert {file.name for file in files} == {"README.md", "weights.safetensors", "writer.json"}
    assert sum(file.stat().st_size for file in files) < 15_000_000


@pytest.mark.real_models
def test_the_starter_knows_a_snowy_hike(cli, shared_data):
    photos = sorted((shared_data / "albums" / "2017-02-11_torrecilla-snow-hike").iterdir())[:5]
    told = cli.json("tell", *photos, "--writer", "tavst")
    assert len(set(told["sentences"])) == len(photos)
    for text in (told["title"], " ".join(told["sentences"])):
        assert {"snow", "mountain", "mountains", "hike", "skiing"} & set(words_of(text))
