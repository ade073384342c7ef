from datetime import date, datetime

import pytest

from desktop import wording


@pytest.mark.parametrize(
    "end, said",
    [
        (date(2024, 8, 10), "10 August 2024"),
        (date(2024, 8, 12), "10–12 August 2024"),
        (date(2024, 9, 10), "10 August – 10 September 2024"),
        (date(2025, 8, 10), "10 August 2024 – 10 August 2025"),
        (None, ""),
    ],
)
def test_a_range_of_days_says_nothing_twice(end, said):
    assert wording.days(date(2024, 8, 10), end) == said


@pytest.mark.parametrize(
    "first, last, said",
    [
        (8, 10, "Saturday morning"),
        (19, 21, "Saturday evening"),
        (8, 20, "Saturday"),
        (0, 0, "Saturday"),
    ],
)
def test_the_time_of_the_week(first, last, said):
    assert wording.time_of_week(*(datetime(2024, 8, 10, hour) for hour in (first, last))) == said


def test_amounts():
    assert wording.count(1, "story", "stories") == "1 story"
    assert wording.count(1200, "photo") == "1,200 photos"
    assert [wording.size(n) for n in (3e8, 1.536e9)] == ["300 MB", "1.5 GB"]
    assert [wording.time_left(s) for s in (70, 9000)] == [
        "about 1 minute left",
        "about 2 hours left",
    ]
