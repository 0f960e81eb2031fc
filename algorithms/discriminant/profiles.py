"""What each column holds, without sorting every long column of measurements to find out."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Indices
from algorithms.discriminant.rows import thinned
from algorithms.progress import Progress
from algorithms.tables import Role, Table
from algorithms.tables.profiles import Profile, profile_column

ROWS_GLANCED_AT = 2_000
MANY_VALUES = 200


def profiles_of(table: Table, rows: Indices, progress: Progress) -> list[Profile]:
    """Of these rows. For a plainly continuous measurement, `distinct` is a lower bound."""
    few = replace(table, frame=table.frame.iloc[thinned(rows, ROWS_GLANCED_AT)])
    every, names, profiles = len(rows) == len(table), table.columns, []
    for done, name in enumerate(names):
        progress(done / len(names), "Looking at the columns")
        profile = profile_column(few, name)
        if len(rows) > len(few):
            continuous = profile.role is Role.MEASUREMENT and not profile.whole and profile.distinct > MANY_VALUES
            if continuous and profile.missing < len(few) / 3:
                missing = table.frame[name].isna().to_numpy()
                profile = replace(
                    profile, rows=len(rows), missing=int(np.count_nonzero(missing if every else missing[rows]))
                )
            else:
                frame = table.frame[[name]]
                profile = profile_column(replace(table, frame=frame if every else frame.iloc[rows]), name)
        profiles.append(profile)
    return profiles
