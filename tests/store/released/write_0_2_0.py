"""Writes 0.2.0.zip: a database with rankers of its own, its export, and what they answered.

Run it in a checkout of commit 68a7cd0, whose modules it imports:  python THIS_FILE 0.2.0.zip
"""

import json
import shutil
import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

NAMES = "app.answers app.pipeline app.service app.transfer store.datasets store.models settings"
answers, pipeline, services, transfer, datasets, models, settings = (
    import_module(f"samo.{name}") for name in NAMES.split()
)
training, options = import_module("samo.advisor.training"), import_module("samo.tables.options")
synthetic = import_module("tests.synthetic")

with TemporaryDirectory() as scratch:
    home, answered = Path(scratch), {}
    (home / "table.csv").write_bytes(synthetic.make_csv())
    source = pipeline.Source(home / "table.csv", "t", options.ReadOptions(), options.Limits())
    with services.Service(settings.Settings(home=home, metabase=home)) as service:
        # The first ranker learns from an earlier state of the tables.
        for metric, count in (("f1", 15), ("accuracy", 16)):
            with service.database.writing() as connection:
                datasets.save(connection, [*map(synthetic.make_entry, range(count))])
            snapshot = service.snapshot()
            plan = synthetic.Plan(metric=metric, **synthetic.TINY_SEARCH)
            model = training.train_model(snapshot, plan)
            with service.database.writing() as connection:
                models.save(connection, model.id, model, snapshot)
                models.activate(connection, model.id)
            answer = service.recommend(
                answers.Question(metric=metric),
                lambda needs: pipeline.profile_here(source.read(), needs),
            )
            scores = {row.algorithm: row.expected_score for row in answer.ranking}
            answered[metric] = {"id": model.id, "scores": scores}
        transfer.export_folder(service.database, home / "export")
    (home / "answered.json").write_text(json.dumps(answered))
    shutil.make_archive(sys.argv[1].removesuffix(".zip"), "zip", home)
