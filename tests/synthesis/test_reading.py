"""The reading, the author's answers, and what a repair makes of them."""

import io
import json

import pytest
from PIL import Image

from cwm.errors import InputError
from cwm.game.records import read_records
from cwm.llm.client import PicturesRefusedError
from cwm.synthesis.choices import Choices
from cwm.synthesis.draft import SynthesisError
from cwm.synthesis.model.scenarios import scenario_in
from cwm.synthesis.new import synthesize
from cwm.synthesis.repair import repair
from cwm.synthesis.rules.account import Gap
from cwm.synthesis.rules.blueprint import Blueprint
from cwm.synthesis.rules.questionnaire import Questionnaire, load_questionnaire, with_answer
from cwm.synthesis.rules.study import Author, study
from cwm.synthesis.run import Run
from cwm.synthesis.sources import from_text, read_sources
from support import PACKS
from support.synthesis import QUICK, Replier, edited, source

NIM = source("nim")
TEXT = "Take stones.\n"
CARDS = {"question": "What is on the 90 cards?", "guess": "Card n costs n.", "weight": "missing"}
TIE = {"question": "Who wins a tie?", "guess": "Nobody.", "weight": "matters"}
RARE = {"question": "May the pile run out?", "guess": "No.", "weight": "minor"}


def reading(*gaps, **more):
    return {"rules": [{"rule": "The last stone wins.", "where": "page 1"}], "gaps": gaps} | more


def studied(folder, llm, sources=None, ask=None, **choices):
    sources = sources or from_text(TEXT)
    run = Run.start(llm, folder / "transcript", Choices(**choices))
    return study(run, sources, Blueprint(sources.text, {}), folder, Author(ask=ask))


def answer(folder, *answers):
    path = folder / "questions.md"
    parts = path.read_text().split("\nAnswer:")
    filled = [f"\nAnswer: {text}{rest}" for text, rest in zip(answers, parts[1:], strict=True)]
    path.write_bytes("".join([parts[0], *filled]).replace("\n", "\r\n").encode("utf-8-sig"))


def test_missing_data_stops_the_run_until_the_file_is_filled_in(tmp_path):
    llm = Replier(reading=[reading(RARE, TIE, CARDS | {"answer": "made up by the LLM"})])
    with pytest.raises(SynthesisError, match="90 cards") as stop:
        synthesize(TEXT, llm=llm, out=tmp_path)
    assert llm.prompts.keys() == {"reading"} and stop.value.summary.calls == 1
    answer(tmp_path, "\n| card | cost |\n|---|---|\n| ox | 3 |", "OK", "")
    rules = studied(tmp_path, llm).rules
    assert len(llm.prompts["reading"]) == 1
    answers, guesses = rules.split("## Guesses")
    assert "| ox | 3 |" in answers and "Who wins a tie?**\n\nNobody." in answers
    assert "May the pile run out? **Guess:** No." in guesses and "costs n" not in rules


def test_an_answer_may_lean_on_the_suggestion_or_rewrite_it(tmp_path):
    llm = Replier(reading=[reading(CARDS, TIE)])
    studied(tmp_path, llm, guess=True)
    answer(tmp_path, "Yes, but card 1 is free", "")
    path = tmp_path / "questions.md"
    path.write_bytes(path.read_bytes().replace(b"Nobody.", b"The elder."))
    rules = studied(tmp_path, llm).rules
    assert "card 1 is free (The suggestion was: Card n costs n.)" in rules
    assert "The elder." in rules and "Guess" not in rules
    assert studied(tmp_path, llm).rules == rules


def test_the_user_may_go_on_with_made_up_data(tmp_path):
    made = studied(tmp_path, Replier(reading=[reading(CARDS)]), guess=True)
    assert "**Guess:** Card n costs n." in made.rules


def test_an_author_who_is_there_gets_the_questions_that_matter(tmp_path):
    asked, replies = [], ["Each costs 2.", KeyboardInterrupt()]

    def ask(gap):
        asked.append(gap.question)
        if isinstance(reply := replies.pop(0) if replies else "", BaseException):
            raise reply
        return reply

    llm = Replier(reading=[reading(RARE, TIE, CARDS)])
    with pytest.raises(KeyboardInterrupt):
        studied(tmp_path, llm, ask=ask)
    rules = studied(tmp_path, llm, ask=ask).rules
    assert asked == [CARDS["question"], TIE["question"], TIE["question"]]
    assert "Each costs 2." in rules and "Who wins a tie? **Guess:**" in rules


def test_new_files_keep_the_answers_that_they_do_not_settle(tmp_path):
    llm = Replier(reading=[reading(TIE, RARE), reading(superseded=[TIE["question"]])])
    studied(tmp_path, llm)
    answer(tmp_path, "The elder.", "Never.")
    rules = studied(tmp_path, llm, from_text(TEXT + "The younger wins a tie.")).rules
    assert "Who wins a tie?" in llm.prompts["reading"][1]
    assert "Never." in rules and "elder" not in rules
    assert any("The elder." in old.read_text() for old in tmp_path.glob("transcript/questions-*"))


@pytest.mark.parametrize("lost", ["Suggested:", "## Question 1", "## Question 2", "<!-- cwm"])
def test_a_damaged_list_of_questions_is_refused(tmp_path, lost):
    Questionnaire([Gap(**TIE), Gap(**RARE)], "abc").save(tmp_path)
    path = tmp_path / "questions.md"
    path.write_text(path.read_text().replace(lost, "", 1))
    with pytest.raises(InputError, match=r"questions\.md"):
        load_questionnaire(tmp_path)


@pytest.fixture
def with_photo(tmp_path):
    (tmp_path / "rules.txt").write_text(TEXT)
    Image.new("RGB", (300, 300), "red").save(picture := io.BytesIO(), "PNG")
    (tmp_path / "cards.png").write_bytes(picture.getvalue())
    return read_sources([tmp_path / "rules.txt", tmp_path / "cards.png"])


@pytest.mark.parametrize("sight", ["sees", "is blind", "refuses"])
def test_pictures_join_the_rules_or_are_named_as_missed(tmp_path, with_photo, sight):
    refusal = [PicturesRefusedError("no")] * (sight == "refuses")
    llm = Replier(reading=[*refusal, reading(from_pictures="The ox costs 3.")])
    llm.sees_pictures = sight != "is blind"
    made = studied(tmp_path, llm, with_photo)
    assert ("The ox costs 3." in made.rules) == (sight == "sees")
    assert any("cards.png" in doubt for doubt in made.doubts) == (sight != "sees")


def test_an_unusable_reading_is_reported_and_the_run_goes_on(tmp_path):
    made = studied(tmp_path, Replier(reading=[{"rules": []}]))
    assert made.rules == TEXT and "no reading" in made.doubts[0]


def test_an_answer_replaces_its_guess_and_the_scenarios_that_rested_on_it(tmp_path):
    most = {"question": "How many stones at most?", "guess": "Three."}
    three = {"rule": "How many stones at most?", "actions": [], "expect": {"legal": ["take 3"]}}
    start = {"rule": "player 0 first", "covers": [2], "actions": [], "expect": {"to_move": 0}}
    listed = [{"rule": "The last stone wins."}, {"rule": "Player 0 begins."}]
    llm = Replier(
        reading=[reading(most, rules=listed)],
        model=[NIM],
        second=[NIM],
        scenarios=[{"scenarios": [start, three | {"covers": [3, 99]}]}],
    )
    made = synthesize(PACKS / "nim/rules.md", llm=llm, out=tmp_path, **QUICK)
    stored = json.loads((tmp_path / "synthesis.json").read_text())
    ties = [rule["scenarios"] for rule in stored["reading"]["rules"]]
    assert ties == [[], ["scenario-1"], ["scenario-2"]]
    assert [item["reading"] for item in stored["questions"]] == ["Three."]

    answer(tmp_path, "Two.")
    guess = "- How many stones at most? **Guess:** Three.\n"
    assert guess in made.pack.rules
    revision = {"edits": [{"old": "most? Two.", "new": ""}, {"old": "not there", "new": "x"}]}
    revision |= {"new_rules": ["Take at most two."], "stale_scenarios": [2]}
    two = edited(NIM, "(1, 2, 3)", "(1, 2)")
    llm = Replier(revision=[revision], model=[two], second=[two])
    mended = repair(tmp_path, llm=llm, **QUICK)
    assert mended.ok and "Three." not in mended.pack.rules and "Two." in mended.pack.rules
    assert "verdict" not in llm.prompts and not mended.summary.questions
    assert any("not there" in doubt for doubt in mended.summary.not_verified)
    assert [rule.rule for rule in mended.summary.reading.rules][2:] == ["Take at most two."]
    kept = [scenario_in(record).rule for record in read_records(tmp_path / "records.jsonl")]
    assert kept == ["player 0 first"]
    assert not load_questionnaire(tmp_path).news_to(mended.summary.reading)

    revision = {"edits": [{"old": "- How many stones at most? Two.\n", "new": ""}]}
    llm = Replier(revision=[revision | {"settled_guesses": [1]}], model=[NIM], second=[NIM])
    again = repair(tmp_path, llm=llm, problems=["Take up to three after all."], **QUICK)
    assert again.ok and "Two." not in again.pack.rules
    assert not load_questionnaire(tmp_path).answered
    assert any("not there" in doubt for doubt in again.summary.not_verified)


@pytest.mark.parametrize(
    ("guess", "typed", "answer"),
    [
        ("No. Ties are shared.", "Yes", "Yes"),
        ("The last to move.", "Yes", "Yes (The suggestion was: The last to move.)"),
    ],
)
def test_a_yes_agrees_with_the_suggestion_unless_that_is_no(guess, typed, answer):
    assert with_answer(Gap(question="Is a tie broken?", guess=guess), typed).answer == answer
