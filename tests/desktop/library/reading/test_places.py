import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop.library.reading import Place, place_name


@pytest.mark.parametrize(
    ("lat", "lon", "name", "country"),
    [
        (48.8584, 2.2945, "Paris", "France"),  # The Eiffel Tower.
        (48.8049, 2.1204, "Versailles", "France"),
        (41.8893, 12.4700, "Rome", "Italy"),  # Trastevere.
        (40.6602, -73.9690, "New York City", "United States"),  # Brooklyn.
        (35.6595, 139.7005, "Tokyo", "Japan"),  # Shibuya.
        (-33.8568, 151.2153, "Sydney", "Australia"),
        (48.5720, 7.8150, "Kehl", "Germany"),  # Across the river from Strasbourg.
        (36.7500, -5.3900, "Grazalema", "Spain"),  # In the hills above the village.
    ],
)
def test_places_have_the_names_that_people_use(lat, lon, name, country):
    assert place_name(lat, lon) == Place(name, country)


@pytest.mark.parametrize("position", [(0, 0), (30, -40), (90, 0), (95, 0), (float("nan"), 1)])
def test_nowhere(position):
    assert place_name(*position) is None


@given(st.floats(51.47, 51.55), st.floats(-0.2, 0))
def test_all_of_central_london_is_london(lat, lon):
    assert place_name(lat, lon).name == "London"
