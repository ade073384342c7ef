import io
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, JpegImagePlugin

from engine.photo import block_means as module
from engine.photo import load_photo
from tests.pictures import picture


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("means") / "a.jpg"


def grainy(seed, size, grain=30):
    noise = np.random.default_rng(seed).normal(0, grain, (*size[::-1], 3))
    return Image.fromarray((picture(seed, size) + noise).clip(0, 255).astype(np.uint8))


def encoded(image, **options):
    image.save(buffer := io.BytesIO(), "JPEG", **options)
    return buffer.getvalue()


def means(path, data):
    path.write_bytes(data)
    with Image.open(path) as opened, path.open("rb") as file:
        return module.block_means(opened, file, opened.size)


def by_libjpeg(data):
    opened = Image.open(io.BytesIO(data))
    opened.draft("YCbCr", (1, 1))
    return np.asarray(opened, int)


@given(
    size=st.tuples(st.integers(8, 150), st.integers(8, 150)),
    grain=st.sampled_from([0, 3, 100]),
    quality=st.sampled_from([5, 75, 97, 100]),
    subsampling=st.integers(0, 2),
    optimize=st.booleans(),
    restarts=st.integers(0, 5),
)
def test_the_means_are_libjpegs(path, size, grain, quality, subsampling, optimize, restarts):
    data = encoded(
        grainy(sum(size), size, grain),
        quality=quality,
        subsampling=subsampling,
        optimize=optimize,
        restart_marker_blocks=restarts,
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(module, "from_luma_and_chroma", lambda planes: Image.merge("YCbCr", planes))
        found = np.asarray(means(path, data + b"A motion photo's video \xff\xd9"))
    compared = slice(1 if subsampling else 3)  # libjpeg fills in subsampled colour its own way
    assert np.array_equal(found[..., compared], by_libjpeg(data)[..., compared])


@pytest.mark.parametrize("subsampling", [0, 1, 2])
def test_a_small_load_takes_the_shortcut_and_looks_the_same(path, monkeypatch, subsampling):
    scene = picture(3, (12, 8)).resize((1603, 1205), Image.Resampling.BICUBIC)
    scene.save(path, subsampling=subsampling, quality=95)
    monkeypatch.setattr(JpegImagePlugin.JpegImageFile, "load", None)
    photo = load_photo(path, 150)
    assert np.abs(np.asarray(photo, int) - scene.resize((150, 113))).mean() < 1


@pytest.mark.parametrize(
    ("mode", "options"),
    [("RGB", {"progressive": True}), ("RGB", {"keep_rgb": True}), ("L", {}), ("CMYK", {})],
)
def test_other_kinds_are_left_to_libjpeg(path, mode, options):
    scene = picture(1, (384, 256)).convert(mode)
    assert means(path, encoded(scene, **options)) is None
    assert np.abs(np.asarray(load_photo(path, 48), int) - scene.reduce(8).convert("RGB")).mean() < 8


@given(st.integers(1, 3000))
def test_a_file_cut_short_is_left_to_libjpeg(path, lost):
    data = encoded(grainy(0, (96, 64)), quality=95)
    assert means(path, data) is not None
    assert means(path, data[:-lost]) is None
    assert means(path, data[: -lost - 4] + b"\xff\xd9") is None


@given(st.integers(180, 3000), st.binary(min_size=1, max_size=6), st.integers(0, 2))
def test_damage_raises_nothing_and_harms_no_later_photo(path, at, junk, restarts):
    data = encoded(grainy(0, (96, 64)), quality=95, restart_marker_blocks=restarts)
    sound = means(path, data)
    try:
        damaged = means(path, data[:at] + junk + data[at + len(junk) :])
    except OSError:  # Pillow refused the header
        damaged = None
    assert damaged is None or damaged.size == sound.size
    assert means(path, data) == sound


def test_threads_do_not_mix_their_photos(tmp_path):
    files = [(tmp_path / f"{n}.jpg", encoded(grainy(n, (320 + n, 240)))) for n in range(24)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(means, *zip(*files, strict=True))) == [means(*f) for f in files]
