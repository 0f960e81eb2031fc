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


if __name__ == "__main__":
    random, folder = np.random.default_rng(2014), resources.EXAMPLES / "synthetic_gas"
    shows(random, range(1, 6), 6).to_csv(folder / "synthetic_gas_shows.csv", index=False)
    shows(random, range(6, 8), 18).to_csv(folder / "synthetic_new_shows.csv", index=False)
