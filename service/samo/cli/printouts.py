"""Each result as people read it."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from samo.cli.output import print_next_cursor, print_table, say
from samo.profiling.metafeatures.names import FAMILIES

if TYPE_CHECKING:
    from samo.app.answers import MetaFeatures, Recommendation
    from samo.app.benchmarking import Outcome
    from samo.app.retraining import RetrainResult
    from samo.app.service import DatasetSummary
    from samo.app.transfer import Exported, Imported
    from samo.evaluation.standings import RaceRow, Standings
    from samo.ranking.scorecard import Evaluation
    from samo.store.history import HistoryEntry
    from samo.store.paging import Page
    from samo.store.rankers import ModelVersion


def recommendation(answer: Recommendation) -> None:
    _table_heading(answer)
    print_table(
        ("rank", "algorithm", f"expected {answer.metric}", "90% interval", "P(best)", "fit time"),
        (
            (
                ranked.rank,
                ranked.algorithm,
                f"{ranked.expected_score:.3f}",
                "{:.3f} - {:.3f}".format(*ranked.interval),
                f"{ranked.probability_best:.0%}",
                f"{ranked.expected_seconds:,.3f} s",
            )
            for ranked in answer.ranking
        ),
    )
    say()
    if len(tied := answer.leaders.tied) > 1:
        say(f"Too close to call: {', '.join(tied)}. The quickest is {answer.leaders.cheapest}.")
    if similar := [f"{each.name} ({each.best_algorithm})" for each in answer.similar_datasets]:
        say(f"Similar datasets, and what won there: {', '.join(similar)}.")
    if moved := [f"{each.feature} (for {each.favours})" for each in answer.influences]:
        say(f"What moved the ranking most: {', '.join(moved)}.")
    record = answer.model.held_out
    say(
        f"These are predictions. On {record.datasets} held-out datasets, this model's first choice "
        f"trailed the best by {record.mean_regret:.3f} on average."
    )
    _warnings(answer)


def verification(answer: Recommendation) -> None:
    """What follows the prediction."""
    if race := answer.verification:
        say()
        if race.status != "succeeded":
            say(f"The verification's status is {race.status}. {race.error or ''}")
        _standings(race, answer.metric)
    say(f"For the code: samo pipeline {answer.id}")


def announcer() -> Callable[[Standings], None]:
    """Tells standard error whenever a race has a new best result."""
    said = None

    def announce(race: Standings) -> None:
        nonlocal said
        best = race.results[0]
        if race.winner and said != (race.winner, best.rows):
            said = (race.winner, best.rows)
            news = f"{race.winner}, {best.score:.3f} when trained on {best.rows:,} rows"
            print(f"Best so far: {news}", file=sys.stderr)

    return announce


def _standings(race: Standings, metric: str) -> None:
    print_table(
        (
            *("rank", "algorithm", f"measured {metric}", "95% interval"),
            *("trained on", "folds", "fit time", "status"),
        ),
        [
            *((row.rank, *_measured_cells(row, row.status)) for row in race.results),
            *(
                (None, *_measured_cells(row, f"{row.status}, for reference"))
                for row in race.references
            ),
        ],
    )
    say()
    tied = [row.algorithm for row in race.results[1:] if row.tied]
    if not race.winner:
        say("Nothing has a measured score.")
    elif tied:
        say(f"Measured best: {race.winner}, but not shown to be better than {', '.join(tied)}.")
    else:
        say(f"Measured best: {race.winner}.")
    for row in (*race.results, *race.references):
        if row.status == "failed":
            say(f"{row.algorithm} failed. {row.reason}")


def _measured_cells(row: RaceRow, status: str) -> tuple[object, ...]:
    status = status.replace("_", " ")
    if row.score is None or row.interval is None:
        return row.algorithm, *[None] * 5, status
    return (
        *(row.algorithm, f"{row.score:.3f}", "{:.3f} - {:.3f}".format(*row.interval)),
        *(f"{row.rows:,}", "sample" if row.sampled else row.folds, f"{row.seconds:,.3f} s", status),
    )


def meta_features(answer: MetaFeatures) -> None:
    _table_heading(answer)
    values = {name: f"{v:.6g}" for name, v in answer.meta_features.items() if v is not None}
    print_table(
        ("family", "meta-feature", "value"),
        ((family, name, values.get(name)) for family, names in FAMILIES.items() for name in names),
    )
    _warnings(answer)


def _table_heading(answer: MetaFeatures) -> None:
    table = answer.dataset
    used = sum(column.used for column in table.columns)
    say(
        f"{table.name}: {table.rows:,} rows, {used:,} of {len(table.columns):,} columns used, "
        f"{table.classes:,} classes of {table.target}"
    )
    say()


def _warnings(answer: MetaFeatures) -> None:
    for warning in answer.warnings:
        say(f"Warning: {warning.message}")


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
                max(each.scores.values(), default=None),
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
