from collections import Counter

import pytest

from narrator.classroom import Lesson, lesson_sheet, read_names, tell_opening, with_pupils
from narrator.errors import UserError
from narrator.models.mock import MockModel

NAMES = ["Zoë Ray", "Ben O'Neil", "Mei-Lin Wu"]
LESSON = Lesson(group="4B", opening="Pip waited for the boat.")


@pytest.mark.parametrize(
    "pasted",
    [
        "Zoë Ray\nBen O'Neil\nMei-Lin Wu",
        "\ufeffZoë\u00a0Ray \r\n\r\n Ben  O'Neil\r\nMei-Lin Wu\r\n",
        "Zoë Ray, Ben O'Neil, Mei-Lin Wu",
        "Zoë Ray; Ben O'Neil;Mei-Lin Wu;",
        "Zoë Ray,\nBen O'Neil,\nMei-Lin Wu",
        "Zoë Ray\tBen O'Neil\tMei-Lin Wu",
        "1. Zoë Ray\n2) Ben O'Neil\n3 Mei-Lin Wu",
        "• Zoë Ray\n- Ben O'Neil\n*\tMei-Lin Wu",
        "Pupils:\nZoë Ray\nBen O'Neil\nMei-Lin Wu",
        "1\tZoë\tRay\t03/04/2017\n2\tBen\tO'Neil\t2017-05-06\n3\tMei-Lin\tWu\tmw@school.example",
        "First name\tSurname\tSEN\nZoë\tRay\tyes\nBen\tO'Neil\nMei-Lin\tWu\tno",
        "First name,Last name,Notes\nZoë,Ray,shy\nBen,O'Neil,\nMei-Lin,Wu,new",
    ],
)
def test_a_register_gives_the_same_names_however_it_is_pasted(pasted):
    assert read_names(pasted) == NAMES


def test_surnames_first_stay_whole():
    assert read_names('Ray, Zoë\n"Wu, Mei"') == ["Ray, Zoë", "Wu, Mei"]


@pytest.mark.parametrize(
    ("names", "said"),
    [
        ("Sam\nAda\nsam", "Two pupils are called sam"),
        (" \n", "at least one name"),
        ("Ada Ben Cleo " * 9, "line of its own"),
        ("\n".join(f"Pupil {n}" for n in range(121)), "holds 120"),
    ],
)
def test_names_that_cannot_be_used_say_why(names, said):
    with pytest.raises(UserError, match=said):
        lesson_sheet(LESSON, "Monday", names)


def test_cards_are_dealt_evenly_even_to_latecomers():
    sheet = with_pupils(lesson_sheet(LESSON, "Monday", "A, B, C, D, E"), LESSON, "F, G, H")
    assert set(Counter(row.card for row in sheet.rows).values()) == {2}
    with pytest.raises(UserError, match="already a"):
        with_pupils(sheet, LESSON, "a")


@pytest.mark.parametrize("typed", ["huge, creep,owl", "huge creep owl", "1. huge\n2. creep\n3. owl\nhuge"])
def test_the_weeks_words(typed):
    assert lesson_sheet(LESSON, "Monday", "Ada", typed).words == ("huge", "creep", "owl")


def test_a_told_opening_is_whole_and_names_its_source():
    told = tell_opening(MockModel())
    assert (told.text[:16], told.text[-1] in '.!?"”', told.source) == ("Once upon a time", True, "mock")
