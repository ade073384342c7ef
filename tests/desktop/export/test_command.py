import json
from datetime import datetime, timedelta

import pytest

from tests.pictures import make_photo


def book(cli, out, *args):
    cli.json("export", "--out", out / "a.json", "--force", *args)
    value = json.loads((out / "a.json").read_bytes())
    return value["title"], [story["title"] for story in value["stories"]]


def test_stories_are_chosen_by_name_event_or_year(cli, library, rome, out):
    both, paris = ["Day in Rome", "Day in Paris"], library.stories.ids()[1]
    assert book(cli, out) == ("Our stories", both)
    assert book(cli, out, paris, rome.id, paris)[1] == both[::-1]
    assert book(cli, out, "--event", rome.event_id) == ("Day in Rome", both[:1])
    assert book(cli, out, "--year", 2024, "--title", "Ours") == ("Ours", both[1:])


def test_a_trip_is_exported_under_its_name(cli, library, photos, out):
    home, lisbon = (48.86, 2.35), (38.72, -9.14)
    days = dict.fromkeys(range(0, 200, 9), home) | dict.fromkeys((101, 102, 103), lisbon)
    for day, position in days.items():
        for n in range(4):
            taken = datetime(2024, 1, 1, 12) + timedelta(days=day, minutes=9 * n)
            make_photo(photos / "more" / f"{day}-{n}.jpg", taken, position=position)
    library.scan()
    (trip,) = [trip for trip in cli.json("trips") if trip["places"] == ["Lisbon"]]
    for number, event in enumerate(trip["events"]):
        library.stories.edit(library.streams.of_event(event)[0].id, f"Away {number}")
    assert book(cli, out, "--trip", trip["id"]) == ("Lisbon", ["Away 0", "Away 1", "Away 2"])
    library.trips.rename(trip["id"], "Easter")
    assert book(cli, out, "--trip", trip["id"])[0] == "Easter"
    assert book(cli, out, "--year", 2024)[0] == "Stories of 2024"


def test_a_trailing_slash_names_a_new_folder(cli, rome, out):
    report = cli.json("export", rome.id, "--format", "txt", "--out", f"{out}/new/")
    assert report["files"] == [str(out / "new" / "Day in Rome.txt")]


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["999"], "no story 999"),
        (["--event", "999"], "no event 999"),
        (["--trip", "999"], "no trip 999"),
        (["--year", "1999"], "No stories for year 1999"),
        (["1", "--year", "2023"], "not both"),
        (["--format", "epub"], "epub"),
        (["--title", "x" * 1001], "1,000 characters"),
        (["--out", "unknown.suffix"], "Choose a --format"),
        (["--out", "x" * 300 + ".txt"], "Cannot write"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(cli, library, out, monkeypatch, args, message):
    monkeypatch.chdir(out)
    assert message in cli.error("export", "--out", "a.txt", *args)
    assert not list(out.iterdir())


def test_an_empty_library_says_what_to_do(cli, out):
    assert "albumtale write" in cli.error("export", "--out", out / "a.txt")
