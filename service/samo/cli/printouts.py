"""Each result as people read it."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from samo.app import display
from samo.cli.output import print_next_cursor, print_table, say
from samo.profiling.metafeatures.names import FAMILIES, SHAPE_NAMES

if TYPE_CHECKING:
    from samo.app.answers import MetaFeatures, Recommendation
    from samo.app.benchmarking import Outcome
    from samo.app.retraining import RetrainResult
    from samo.app.service import DatasetSummary
    from samo.app.transfer import Exported, Imported
    from samo.evaluation.standings import Standings
    from samo.ranking.scorecard import Evaluation
    from samo.store.paging import Page
    from samo.store.rankers import ModelVersion
    from samo.store.summaries import HistoryEntry


def recommendation(answer: Recommendation) -> None:
    say(display.heading(answer))
    _section(display.ranking(answer), display.notes(answer))


def verification(answer: Recommendation) -> None:
    """What follows the prediction."""
    if race := answer.verification:
        _section(display.standings(race, answer), display.race_notes(race))
    say(f"For the code: samo pipeline {answer.id}")


def announcer() -> Callable[[Standings], None]:
    """Tells standard error whenever a race has a new best result."""
    said = None

    def announce(race: Standings) -> None:
        nonlocal said
        best = race.results[0]
        if race.winner and said != (race.winner, best.rows):
            said = (race.winner, best.rows)
            news = f"{race.winner}, {best.score:.4g} when trained on {best.rows:,} rows"
            print(f"Best so far: {news}", file=sys.stderr)

    return announce


def meta_features(answer: MetaFeatures) -> None:
    say(display.heading(answer))
    values = {name: f"{v:.6g}" for name, v in answer.meta_features.items() if v is not None}
    rows = [(kind, name, values.get(name, "-")) for kind in FAMILIES for name in FAMILIES[kind]]
    rows += [("target", name, values[name]) for name in SHAPE_NAMES if name in values]
    _section([("family", "meta-feature", "value"), *rows], display.warnings(answer))


def _section(table: display.Rows, notes: Sequence[str]) -> None:
    say()
    print_table(table[0], table[1:])
    for line in ("", *notes):
        say(line)


def history(page: Page[HistoryEntry]) -> None:
    print_table(
        (
            "id",
            "time (UTC)",
            "dataset",
            "metric",
            "predicted",
            "measured",
            "regret",
            "not shown worse",
        ),
        (
            (
                *(e.id, f"{e.created_at:%Y-%m-%d %H:%M}", e.dataset.name, e.metric),
                e.top_algorithm,
                *map(dict(e.verification or {}).get, ("winner", "regret", "not_shown_worse")),
            )
            for e in page.items
        ),
    )
    print_next_cursor(page.next_cursor)


def datasets(page: Page[DatasetSummary]) -> None:
    print_table(
        ("name", "family", "rows", "columns", "classes", "scored", "best", "score"),
        (
            (
                *(each.name, each.family, each.rows, each.columns, each.classes, len(each.scores)),
                each.best_algorithm if each.complete else "incomplete",
                each.scores.get(each.best_algorithm or ""),
            )
            for each in page.items
        ),
    )
    print_next_cursor(page.next_cursor)


def benchmarked(outcomes: Sequence[Outcome]) -> None:
    for outcome in outcomes:
        for algorithm, reason in outcome.unscored.items():
            say(f"{outcome.name}: no score for {algorithm}. {reason}")
        if outcome.error:
            say(f"{outcome.name}: failed. {outcome.error}")
    sound = [outcome for outcome in outcomes if not outcome.error]
    worked_on = sum(bool(outcome.computed) for outcome in sound)
    say(f"{worked_on} benchmarked, {len(sound) - worked_on} already up to date.")
    if worked_on:
        say("Run `samo train` to learn from them.")


def exported(result: Exported) -> None:
    say(f"Exported {result.datasets} datasets and {result.models} models.")


def imported(result: Imported) -> None:
    say(f"Imported {result.datasets} datasets and {result.models} models.")
    if result.kept:
        say(f"Kept your own {', '.join(result.kept)}; --replace overwrites them.")
    if result.activated < result.models:
        say(f"Activated {result.activated} of them; `samo models` lists all versions.")


def models(page: Page[ModelVersion]) -> None:
    print_table(
        ("id", "stored", "metric", "probe", "recipe", "active", "regret", "gap closed"),
        (
            (
                *(each.id, each.created_at.date(), each.metric, each.probe, each.recipe),
                *(each.active, each.held_out.mean_regret, each.held_out.gap_closed),
            )
            for each in page.items
        ),
    )
    print_next_cursor(page.next_cursor)


def activated(version: ModelVersion) -> None:
    probe = "with" if version.probe else "without"
    say(f"Model {version.id} now answers for {version.metric} {probe} the probe.")


def trained_models(result: RetrainResult) -> None:
    print_table(
        ("id", "metric", "probe", "regret", "previous", "promoted", "why"),
        (
            (m.id, m.metric, m.probe, m.regret, m.previous_regret, m.promoted, m.reason)
            for m in result.models
        ),
    )


def evaluation(result: Evaluation) -> None:
    for title, header, rows in result.tables():
        say(title)
        print_table(header, rows)
        say()
