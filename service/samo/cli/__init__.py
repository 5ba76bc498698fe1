"""The command line. Each command imports what it needs only when it runs."""


def main() -> None:
    from samo.cli.application import app

    app(prog_name="samo")
