"""Keeping, switching and deleting writers."""

import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop.learning.jobs import train_writer
from desktop.learning.shelf import Shelf
from desktop.library import Library
from desktop.worker.messages import Train
from engine.errors import AlbumtaleError
from engine.runtime import Runtime
from training.narrator.examples import CORPUS


def in_use(listed):
    (name,) = (each["name"] for each in listed if each["in_use"])
    return name


def test_add_use_and_delete(cli, tiny_models, outing, tmp_path):
    copy = shutil.copytree(tiny_models, tmp_path / "run")
    assert in_use(cli.json("writers", "--add", copy, "--name", "Ann's <b>")) == "narrator"
    assert "run" in [each["name"] for each in cli.json("writers", "--add", copy)]
    shutil.rmtree(copy)
    assert in_use(cli.json("writers", "--use", "ann's <B>")) == "Ann's <b>"
    photo = outing / "0.jpg"
    assert cli.json("tell", photo) == cli.json("tell", photo, "--writer", tiny_models)
    assert "Ann's <b>, run" in cli.error("tell", photo, "--writer", "Anne")
    left = cli.json("writers", "--delete", "Ann's <b>")
    assert in_use(left) == "narrator"
    assert "Ann's <b>" not in [each["name"] for each in left]


def test_refusals(cli, tiny_models, outing):
    assert "keeps no writer called" in cli.error("writers", "--delete", "narrator")
    assert "Unknown writer" in cli.error("writers", "--use", "nobody")
    assert "no trained writer" in cli.error("writers", "--add", outing)
    assert "No such folder" in cli.error("writers", "--add", outing / "gone")
    assert "no slash" in cli.error("writers", "--add", tiny_models, "--name", "../up")


def test_a_damaged_writer_can_still_be_deleted(cli, tiny_models, library_home):
    cli.json("writers", "--add", tiny_models, "--name", "old")
    (Shelf(library_home).find("old").folder / "writer.json").write_text("{")
    assert "old       Damaged" in cli.run("writers").stdout
    assert "damaged" in cli.error("writers", "--use", "old")
    cli.json("writers", "--delete", "old")
    assert Shelf(library_home).all() == []


def test_a_choice_from_another_librarys_backup_gives_way(cli, library_home):
    with Library.open(library_home) as library:
        library.settings.set("writer", "my-style-7")
    assert in_use(cli.json("writers")) == "narrator"


def test_forget_names_the_writers_that_learned_from_what_it_erased(
    cli, library, tiny_models, tmp_path
):
    shelf, (first, second, *_) = Shelf(library.folder), library.stories.ids()
    for name, story in (("january", first), ("february", second)):
        with shelf.workshop() as workshop:
            shelf.keep(tiny_models, workshop, name, taught=[story])
    result = cli.run("forget", tmp_path / "photos" / "0", "--yes")
    assert result.stderr.endswith("until you delete: january.\n")


def test_what_a_killed_run_left_is_swept(tmp_path):
    shelf = Shelf(tmp_path)
    with shelf.workshop() as workshop:
        shelf.sweep()
        assert workshop.exists()
    (workshop / "parcel").mkdir(parents=True)
    (workshop / "version.json").write_text("{}")
    assert shelf.all() == []
    shelf.sweep()
    assert not workshop.exists()


@given(name=st.text(max_size=70))
def test_any_name_is_refused_or_fit_to_show(tmp_path_factory, name):
    try:
        name = Shelf(tmp_path_factory.getbasetemp() / "none").vacant(name, "stem")
    except AlbumtaleError as error:
        assert "\n" not in str(error)
    else:
        assert 0 < len(name) <= 60
        assert name.isprintable()


def test_training_on_a_dataset_goes_on_after_a_stop(tiny_models, library_home, tmp_path):
    stories = next(CORPUS.glob("*.jsonl")).read_text("utf-8").splitlines()[:6]
    (tmp_path / "few.jsonl").write_text("\n".join(stories), "utf-8")
    job, steps = Train("narrator", tmp_path), []

    def stop(*_):
        raise KeyboardInterrupt

    with Library.open(library_home) as library:
        shelf = Shelf(library.folder)
        with pytest.raises(KeyboardInterrupt):
            train_writer(library, Runtime(), job, stop)
        assert (len(shelf.runs()), shelf.all()) == (1, [])
        name = train_writer(library, Runtime(), job, lambda _, done, __: steps.append(done))
    assert steps[0] == 2
    assert (shelf.runs(), shelf.find(name).kind) == ([], "narrator")
