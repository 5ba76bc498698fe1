"""Writes the example tables. All are synthetic, and the same on every run."""

from pathlib import Path

import arff
import numpy as np
import pandas as pd

HERE = Path(__file__).parent


def churn(rng: np.random.Generator, rows: int = 800) -> pd.DataFrame:
    """Subscribers who leave when they are new, overcharged or often in touch with support."""
    days = rng.integers(30, 1800, rows)
    plan = rng.choice(["basic", "plus", "premium"], rows, p=[0.45, 0.35, 0.2])
    contract = rng.choice(["monthly", "one year", "two years"], rows, p=[0.55, 0.27, 0.18])
    list_price = np.select([plan == "basic", plan == "plus"], [24, 49], 85)
    markup = rng.lognormal(0, 0.18, rows)
    calls = rng.poisson(1.4, rows)
    usage = rng.gamma(2.5, list_price / 8)
    autopay = rng.random(rows) < 0.55
    risk = (
        -0.4
        - days / 800
        + 3 * np.log(markup)
        + (contract == "monthly") * (0.5 + 0.65 * calls)
        + 1.5 * (usage < list_price / 7)
        - 0.7 * autopay
    )
    table = pd.DataFrame(
        {
            "customer_id": [f"C{n}" for n in rng.choice(range(10_000, 99_999), rows, False)],
            "signed_up": np.datetime64("2025-01-01") - days,
            "region": rng.choice(["east", "north", "south", "west"], rows),
            "plan": plan,
            "contract": contract,
            "autopay": np.where(autopay, "yes", "no"),
            "age": pd.array(rng.normal(43, 13, rows).clip(18, 85).round(), "Int64"),
            "monthly_fee": (list_price * markup).round(2),
            "usage_gb": usage.round(1),
            "support_calls": calls,
            "churned": np.where(risk + rng.logistic(0, 0.7, rows) > 0, "yes", "no"),
        }
    )
    for column, share in {"age": 0.06, "usage_gb": 0.03, "region": 0.02}.items():
        table[column] = table[column].mask(rng.random(rows) < share)
    return table


def seedlings(rng: np.random.Generator, rows: int = 90) -> str:
    """Three overlapping species."""
    names = ["alder", "birch", "hazel"]
    species = np.arange(rows) % 3
    height = rng.normal(11 + 3 * species, 2.5).round(1)
    leaves = rng.poisson(np.array([5, 9, 6])[species])
    soil = np.where(rng.random(rows) < 0.75 - 0.25 * species, "wet", "dry")
    cells = zip(height, leaves, soil, np.take(names, species), strict=True)
    attributes = [
        ("height_cm", "NUMERIC"),
        ("leaves", "NUMERIC"),
        ("soil", ["dry", "wet"]),
        ("class", names),
    ]
    return str(arff.dumps({"relation": "seedlings", "attributes": attributes, "data": list(cells)}))


def pumps(rng: np.random.Generator, rows: int = 560, waiting: int = 60) -> pd.DataFrame:
    """Vibration shows whether a pump has a fault, and oil tells a worn bearing from a worn gear.

    It cannot in a canned pump, whose oil meets neither. The last rows still lack their oil sample,
    and most of them their diagnosis.
    """
    days = rng.integers(100, 4000, rows)
    design = rng.choice(["canned", "inline", "split case"], rows, p=[0.3, 0.4, 0.3])
    worn = rng.random(rows) < 0.15 + days / 6000
    fault = np.where(worn, rng.choice(["bearing", "gear"], rows), "none")
    bearing, gear = ((fault == part) & (design != "canned") for part in ("bearing", "gear"))
    table = pd.DataFrame(
        {
            "pump": [f"P{n}" for n in rng.choice(range(1000, 9999), rows, False)],
            "design": design,
            "installed": np.datetime64("2025-01-01") - days,
            "starts_a_day": rng.poisson(6 + 2 * worn),
            "vib_axial": rng.lognormal(0.6 + 0.6 * worn, 0.3).round(2),
            "vib_radial": rng.lognormal(1 + 0.7 * worn, 0.3).round(2),
            "vib_peak": rng.lognormal(2 + 0.5 * worn, 0.35).round(1),
            "oil_iron": rng.lognormal(3 + 1.0 * gear, 0.35).round(1),
            "oil_copper": rng.lognormal(1.5 + 1.0 * bearing, 0.35).round(1),
            "oil_colour": np.where(rng.random(rows) < 0.2 + 0.4 * gear, "dark", "amber"),
            "fault": fault,
        }
    )
    table.loc[rows - waiting :, "oil_iron":"oil_colour"] = np.nan
    table.loc[rows - waiting * 3 // 4 :, "fault"] = np.nan
    return table


def rents(rng: np.random.Generator, rows: int = 700) -> pd.DataFrame:
    """Flats whose rent grows with their size, by a factor that the district and the age set."""
    factors = {"centre": 1.6, "harbour": 1.3, "hills": 1.1, "station": 0.9, "suburb": 0.8}
    district = rng.choice([*factors], rows)
    area = rng.lognormal(4.1, 0.4, rows).round()
    built = rng.integers(1900, 2024, rows)
    floor, lift = rng.poisson(2.2, rows), rng.random(rows) < (built - 1880) / 170
    rent = 38 * area**0.85 * np.vectorize(factors.get)(district) * rng.lognormal(0, 0.09, rows)
    rent *= (1 + ((built - 1968) / 120) ** 2) * (1 + floor * np.where(lift, 0.02, -0.03))
    return pd.DataFrame(
        {
            "district": district,
            "area_m2": area.astype(int),
            "rooms": (area / 28 + rng.normal(0, 0.5, rows)).round().clip(1).astype(int),
            "built": pd.Series(built, dtype="Int64").mask(rng.random(rows) < 0.05),
            "floor": floor,
            "lift": np.where(lift, "yes", "no"),
            "rent": [f"${amount:,.0f}" for amount in rent.round(-1)],
        }
    )


if __name__ == "__main__":
    generator = np.random.default_rng(7)
    churn(generator).to_csv(HERE / "churn.csv", index=False)
    (HERE / "seedlings.arff").write_text(seedlings(generator))
    pumps(generator).to_csv(HERE / "pumps.csv", index=False)
    rents(generator).to_csv(HERE / "rents.csv", index=False)
