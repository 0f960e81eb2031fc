"""The discriminant workbench."""

from algorithms.io import TABLE_ENDINGS
from algorithms.messages import message
from ui.shell.introduction import Example, Introduction

MODEL_ENDING = ".footwall-model"

INTRODUCTION = Introduction(
    title=message("Discriminant"),
    question=message("Which class is this sample, and which measurements tell?"),
    report_title=message("Classification by discriminant analysis"),
    purpose=message(
        "Bring a table with a row for each sample and a column of known classes. Footwall picks the variables step by "
        "step, gives a rule that you can write down, and says how often it is right on samples that it has not seen."
    ),
    file_filter=message(
        "Tables and saved models (*{endings});;All files (*)", endings=" *".join((*TABLE_ENDINGS, MODEL_ENDING))
    ),
    examples=(
        Example(
            "llobregat",
            message("Llobregat waters"),
            message("Which of four rivers does a water sample come from? 485 samples, 14 solutes, 30 sites."),
            message("Otero and others 2005; GPL-2.0-or-later"),
            report_title=message("Telling the Llobregat rivers apart by their water"),
            provenance=message(
                "Water samples from the Llobregat basin, Spain, by Otero, Tolosana-Delgado, Soler, Pawlowsky-Glahn "
                "and Canals (2005), GPL-2.0-or-later."
            ),
            file="llobregat/llobregat_water.csv",
        ),
        Example(
            "synthetic-gas",
            message("Synthetic gas logs"),
            message("Where are the gas, oil and water in a new well? Learnt from five made-up wells and their tests."),
            message("Synthetic data"),
            report_title=message("Gas, oil and water in a new well (synthetic data)"),
            provenance=message("Synthetic gas logs. No well was drilled, and they say nothing about any real field."),
            file="synthetic_gas/synthetic_gas_logs.csv.gz",
        ),
        Example(
            "synthetic-shows",
            message("Synthetic gas shows"),
            message("Oil or gas, water, or dry? A two-stage model from 30 made-up shows, tested on 36 more."),
            message("Synthetic data in the design of Hu, Chen and Huang 2014"),
            report_title=message("The fluids behind gas shows (synthetic data)"),
            provenance=message(
                "Synthetic gas shows in the design of Hu, Chen and Huang (2014). They say nothing about any real field."
            ),
            file="synthetic_gas/synthetic_gas_shows.csv",
        ),
    ),
)
