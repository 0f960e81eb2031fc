"""The discriminant workbench."""

from ui.files import TABLE_FILES
from ui.introduction import Example, Introduction

INTRODUCTION = Introduction(
    "Discriminant",
    "Which class is this sample, and which measurements tell?",
    "Bring a table with a row for each sample and a column of known classes. Footwall picks the variables step by "
    "step, gives a rule that you can write down, and says how often it is right on samples that it has not seen.",
    TABLE_FILES,
    (
        Example(
            "llobregat",
            "Llobregat waters",
            "Which of four rivers does a water sample come from? 485 samples, 14 solutes, 30 sites.",
            "Otero and others 2005; GPL-2.0-or-later",
        ),
        Example(
            "synthetic-gas",
            "Synthetic gas shows",
            "Oil or gas, water, or dry? A two-stage model from 30 made-up shows, tested on 36 more.",
            "Synthetic data in the design of Hu, Chen and Huang 2014",
        ),
    ),
)
