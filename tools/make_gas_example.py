"""Draw the synthetic gas-logging example: `python -m tools.make_gas_example`."""

import numpy as np
import pandas as pd

import resources

# Medians of gas contrast, drilling break, C2/C1, C2/C3, C4/C3 and nC4/iC4.
FLUIDS = {
    "Oil or gas": (5.5, 1.9, 0.13, 1.2, 0.62, 1.9),
    "Water": (3.4, 1.8, 0.09, 2.0, 0.50, 1.3),
    "Dry": (2.6, 1.25, 0.10, 1.7, 0.55, 1.5),
}
LOG_SPREADS = (0.33, 0.16, 0.30, 0.22, 0.25, 0.20)


def shows(random: np.random.Generator, wells: range, per_well: int) -> pd.DataFrame:
    rows = []
    for well in wells:
        depths = 1800 + 60 * well + np.cumsum(random.uniform(15, 60, per_well))
        for depth, fluid in zip(depths, random.permutation(list(FLUIDS) * (per_well // 3)), strict=True):
            contrast, drilling_break, ethane, c23, butane, normal = random.lognormal(np.log(FLUIDS[fluid]), LOG_SPREADS)
            background, cap_time = random.lognormal(np.log([0.25, 14]), [0.35, 0.4])
            total = background * contrast
            c1 = total * random.uniform(0.55, 0.75)
            c3 = c1 * ethane / c23
            ic4 = c3 * butane / (1 + normal)
            gases = np.round([total, background, c1, c1 * ethane, c3, ic4, ic4 * normal], 4)
            times = np.round([cap_time, cap_time / drilling_break], 1)
            rows.append((f"Synthetic-{well}", round(depth, 1), *gases, *times, fluid))
    names = ["Well", "Depth", "TC", "Cb", "C1", "C2", "C3", "iC4", "nC4", "ROPn", "ROPs", "Synthetic fluid"]
    return pd.DataFrame(rows, columns=names)


# Medians of gas contrast, C2/C1, C3/C2, C4/C3 and C5/C4 in the continuous logs.
LOGGED_FLUIDS = {
    "Gas": (14.0, 0.055, 0.35, 0.35, 0.30),
    "Oil": (8.0, 0.16, 0.75, 0.65, 0.55),
    "Water": (4.0, 0.08, 0.50, 0.50, 0.35),
}
BACKGROUND = (1.0, 0.045, 0.40, 0.40, 0.30)
TESTED_SHARE = 0.8


def logged_well(random: np.random.Generator, name: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A log with a reading every half metre, and its layers."""
    depths, layers = np.arange(2000, 2700, 0.5), []
    recipe, rate = np.tile(BACKGROUND, (len(depths), 1)), np.full(len(depths), 12.0)
    for number, fluid in enumerate(random.permutation(list(LOGGED_FLUIDS) * 3)):
        top = 2035 + 72 * number + int(random.integers(0, 25))
        base = top + int(random.integers(5, 16))
        inside = (depths >= top) & (depths < base)
        recipe[inside] = random.lognormal(np.log(LOGGED_FLUIDS[fluid]), 0.16)
        rate[inside] *= random.uniform(1.5, 2.4)
        layers.append((name, top, base, fluid))
    recipe *= random.lognormal(0, 0.07, recipe.shape)
    recipe[:, 0] *= random.uniform(500, 1100) * np.exp(0.25 * np.sin(depths / 70 + random.uniform(0, 6)))
    c1, c2, c3, c4, c5 = recipe.cumprod(axis=1).T
    gases = {"C1": c1, "C2": c2, "C3": c3, "iC4": 0.4 * c4, "nC4": 0.6 * c4, "iC5": 0.5 * c5, "nC5": 0.5 * c5}
    for isomer in ("iC4", "nC4", "iC5", "nC5"):
        gases[isomer] = gases[isomer] * random.lognormal(0, 0.1, len(depths))
    total = (c1 + 2 * c2 + 3 * c3 + 4 * c4 + 5 * c5) / 1e4 * random.lognormal(0, 0.03, len(depths))
    log = {
        "Well": name,
        "Depth (m)": depths,
        "ROP (m/h)": (rate * random.lognormal(0, 0.1, len(depths))).round(1),
        "TG (%)": total.round(4),
        **{f"{gas} (ppm)": values.round(1) for gas, values in gases.items()},
    }
    return pd.DataFrame(log), pd.DataFrame(layers, columns=["Well", "Top", "Base", "Synthetic fluid"])


if __name__ == "__main__":
    random, folder = np.random.default_rng(2014), resources.EXAMPLES / "synthetic_gas"
    shows(random, range(1, 6), 6).to_csv(folder / "synthetic_gas_shows.csv", index=False)
    shows(random, range(6, 8), 18).to_csv(folder / "synthetic_new_shows.csv", index=False)
    logs, layers = zip(*(logged_well(random, f"Synthetic-{number}") for number in range(1, 7)), strict=True)
    packed = {"method": "gzip", "mtime": 0}
    pd.concat(logs[:-1]).to_csv(folder / "synthetic_gas_logs.csv.gz", index=False, compression=packed)
    tests = pd.concat(layers[:-1])
    tests[random.random(len(tests)) < TESTED_SHARE].to_csv(folder / "synthetic_tests.csv", index=False)
    logs[-1].to_csv(folder / "synthetic_new_well.csv", index=False)
