"""A prospectivity study: its files and its settings."""

from typing import Literal, Self

from pydantic import Field, model_validator

from algorithms.messages import message
from algorithms.prospectivity.recipes import AUTOMATIC, Features, Layer, Raster, Recipe
from algorithms.settings import Settings, setting
from algorithms.sources import Source

MOST_LAYERS = 100


class Outline(Settings):
    """A polygon drawn on the map."""

    corners: tuple[tuple[float, float], ...] = Field(min_length=3)
    crs: str = ""
    excluded: bool = False
    """Whether it is taken out of the study area; else the area is kept within it."""


class Ground(Settings):
    """The study area and its cells. With no area given, it is the ground that the first raster spans.

    Parameters
    ----------
    area : Features | Raster | None
        Polygons, or a raster whose cells with values are the area.
    """

    area: Features | Raster | None = None
    outlines: tuple[Outline, ...] = ()
    bounds: tuple[float, float, float, float] | None = setting(
        None, "Bounds", "West, south, east and north, in the first layer's coordinates."
    )
    cell: float | None = setting(
        None,
        "Cell size",
        "Left blank, it is as fine as the finest raster and a million cells allow.",
        unit="m",
        labels=AUTOMATIC,
        ge=0.001,
        le=1e6,
    )
    coarse: bool = setting(
        False, "Coarsest cells that part the deposits", "A quicker automatic cell size, which may blur narrow evidence."
    )
    one_per_cell: bool = setting(False, "Count one deposit per cell", "Thins deposits that share a cell.")


class Model(Settings):
    """How the LS-SVM is trained.

    Parameters
    ----------
    non_deposits : Features | None
        Places known to be barren.
    """

    training: Literal["background", "sites"] = setting(
        "background",
        "Train against",
        "The whole background leaves out the luck of a draw; the paper uses as many non-deposit sites as deposits.",
        labels={"background": message("Whole background"), "sites": message("Non-deposit sites")},
    )
    non_deposits: Features | None = None
    buffer: float | None = setting(
        None, "Buffer", "Ground this near a deposit is not taken for barren.", unit="m", labels=AUTOMATIC, ge=0, le=1e7
    )
    kernel: Literal["blend", "rbf", "linear", "polynomial"] | None = setting(
        None,
        "Kernel",
        "Automatic is RBF plus a curve per layer for the whole background, and RBF for sites.",
        labels={
            None: message("Automatic"),
            "blend": message("RBF + additive"),
            "rbf": "RBF",
            "linear": message("Linear"),
            "polynomial": message("Polynomial"),
        },
    )
    degree: int = setting(2, "Degree", "Of the polynomial kernel.", ge=2, le=5)
    c: float | None = setting(
        None,
        "C",
        "How closely the model follows the sites. Left blank, the evidence chooses it.",
        labels={None: message("inferred")},
        ge=1e-6,
        le=1e6,
    )
    width: float | None = setting(
        None,
        "Kernel width σ²",
        "Larger is smoother. Left blank, the evidence chooses it.",
        labels={None: message("inferred")},
        ge=1e-3,
        le=1e6,
    )
    size: str = setting(
        "",
        "Weigh by size",
        "A column of the deposits, such as tonnes. Each tenfold counts once more than the smallest.",
        labels={"": message("all alike")},
    )
    textures: bool = setting(
        True, "Textures", "Against the whole background, also learn from how much each layer varies around a cell."
    )
    binary: bool = setting(False, "Binary layers", "Split each layer into favourable or not, as the paper does.")
    hyperprior: bool = setting(True, "Weak prior on C and width", "Keeps them from running to extremes.")
    seed: int = setting(0, "Seed", "Decides which background cells or sites are drawn.", ge=0, le=2**31)


Operator = Literal["and", "or", "gamma", "sum"]
_OPERATORS = {
    "and": message("AND (the least)"),
    "or": message("OR (the greatest)"),
    "gamma": message("Gamma"),
    "sum": message("Weighted sum"),
}


class Fuzzy(Settings):
    """Combining layers by judgement, which needs no deposits."""

    always: bool = setting(False, "Use it even with deposits", "The deposits then only test the map.")
    within: Operator = setting(
        "or", "Within a part", "How the layers for a source, a pathway or a trap are combined.", labels=_OPERATORS
    )
    across: Operator = setting(
        "gamma", "Across parts", "How those parts and the other layers are combined.", labels=_OPERATORS
    )
    gamma: float = setting(
        0.9, "Gamma", "From 0, the product of the memberships, to 1, their algebraic sum.", ge=0, le=1
    )


class Weighting(Settings):
    """Settings of weights of evidence."""

    rule: Literal["likelihood", "studentised", "contrast"] = setting(
        "likelihood",
        "Threshold by",
        "A continuous layer is split where this is largest. The likelihood ratio never rests on a handful of deposits.",
        labels={
            "likelihood": message("Likelihood ratio"),
            "studentised": "C/s(C)",
            "contrast": message("Contrast"),
        },
    )
    confidence: float = setting(2.0, "Least C/s(C)", "Classes with a weaker studentised contrast are pooled.", ge=0)
    unit_area: float | None = setting(
        None,
        "Unit area",
        "The ground that one deposit takes up; it sets the prior.",
        unit="km²",
        labels=AUTOMATIC,
        gt=0,
    )
    barren: Literal["against", "neutral"] = setting(
        "against",
        "Barren classes",
        "A large class with no deposit counts against; ArcSDM gives it no weight.",
        labels={"against": message("Count against"), "neutral": message("Neutral (ArcSDM)")},
    )


class Validation(Settings):
    """How blocks of ground are held out."""

    block: float | None = setting(
        None,
        "Block size",
        "The side of the squares that are held out; it should exceed a cluster of deposits.",
        unit="m",
        labels=AUTOMATIC,
        gt=0,
        le=1e8,
    )
    folds: int = setting(5, "Folds", "Into how many groups the blocks are dealt.", ge=2, le=12)
    repeats: int | None = setting(
        None,
        "Repeats",
        "How often the blocks are laid afresh. Left blank, 3, or 10 with few deposits.",
        labels=AUTOMATIC,
        ge=1,
        le=50,
    )
    compare: bool = setting(
        False, "Compare with other models", "Also test an SVM, a random forest and logistic regression."
    )
    mapped: Literal["svm", "random_forest", "logistic"] | None = setting(
        None,
        "Also map",
        "One of the compared models, to see beside the main map.",
        labels={
            None: message("No other model"),
            "svm": "SVM",
            "random_forest": message("Random forest"),
            "logistic": message("Logistic regression"),
        },
    )
    deposits: Features | None = None
    """A separate set, which only tests the map."""
    seed: int = setting(0, "Seed of the folds", "Decides where the blocks lie.", ge=0, le=2**31)


class TargetNote(Settings):
    """What the user wrote about a target. It is tied to a place, so it finds its target again after a rerun."""

    x: float
    y: float
    crs: str = ""
    """Of x and y."""
    name: str = setting("", "Name", "What the target is called in lists and on a GPS.")
    status: str = setting("", "Status", "Such as to visit, sampled or dropped.")
    note: str = setting("", "Note", "Anything to remember about it.")


class Targeting(Settings):
    """Which ground counts as a target.

    Parameters
    ----------
    tenements : Features | None
        Targets are kept within these polygons.
    parcels : Features | None
        Polygons to rank.
    """

    top: float = setting(5.0, "Top of the area", "How much of the study area to take.", unit="%", gt=0, le=100)
    most: int | None = setting(
        50,
        "Targets to list",
        "The best so many are listed and exported, with any that you have written on.",
        labels={None: message("all")},
        ge=1,
    )
    away: float = setting(0.0, "Away from deposits", "Leave out ground this near a known deposit.", unit="m", ge=0)
    smallest: float = setting(0.0, "Smallest target", "Leave out smaller targets.", unit="km²", ge=0)
    spaced: bool = setting(True, "Walkable targets", "Split each belt of good ground among its peaks.")
    crs: str = setting(
        "", "Export system", "The coordinate system of the target list, such as EPSG:3067. Left blank, the data's own."
    )
    notes: tuple[TargetNote, ...] = ()
    tenements: Features | None = None
    """Targets are kept within these polygons."""
    parcels: Features | None = None
    """Polygons to rank by their scores; the tenements if there are none."""


class Page(Settings):
    """Of a print-ready map."""

    title: str = setting("", "Title", "Left blank, the map's own.")
    size: Literal["A4", "A3", "A2", "Letter", "Tabloid"] = setting(
        "A4", "Page size", "The page lies whichever way fits the area."
    )
    scale: float | None = setting(
        None,
        "Scale 1 to",
        "Such as 250000. The map is centred where the one on screen is.",
        labels={None: message("the whole area")},
        ge=100,
        le=1e8,
    )


class Appearance(Settings):
    """How the maps are coloured and lit. It changes no figure."""

    colours: Literal["", "inferno", "CET-R1", "CET-D1", "CET-L1"] = ""
    stretch: Literal["", "linear", "equal", "best"] = ""
    hillshade: bool = False


class Study(Settings):
    """Known deposits and evidence layers, and the settings for each stage of their analysis.

    Parameters
    ----------
    deposits : Features | None
        The known deposits.
    layers : tuple[Layer, ...]
        The evidence.
    saved_model : Source | None
        A file from `write_model`, to apply in place of training.
    pinned : Study | None
        An earlier run, to compare with.
    ground, model, fuzzy, weights, validation, targets
        The settings of each stage.
    appearance, page
        How the window draws and prints the maps.
    """

    deposits: Features | None = None
    layers: tuple[Layer, ...] = ()
    ground: Ground = Ground()
    model: Model = Model()
    fuzzy: Fuzzy = Fuzzy()
    saved_model: Source | None = None
    pinned: Study | None = None
    weights: Weighting = Weighting()
    validation: Validation = Validation()
    targets: Targeting = Targeting()
    appearance: Appearance = Appearance()
    page: Page = Page()

    @model_validator(mode="after")
    def _layers_are_distinct(self) -> Self:
        if len(self.layers) > MOST_LAYERS:
            raise ValueError(message("A study may have {most_layers} layers. Remove some", most_layers=MOST_LAYERS))
        if len({layer.name for layer in self.layers}) < len(self.layers):
            raise ValueError(message("Two layers have the same name. Choose another"))
        for layer in self.layers:
            self.whole_recipe(layer)
        return self

    def whole_recipe(self, layer: Layer) -> Recipe:
        """The layer's recipe from its file on, with the steps of the layers that it starts from put first."""
        recipes, recipe = {each.name: each.recipe for each in self.layers if each.name != layer.name}, layer.recipe
        while recipe.from_layer:
            if recipe.from_layer not in recipes:
                raise ValueError(
                    message(
                        "'{name}' starts from '{from_layer}', which is gone or starts from it in turn",
                        name=layer.name,
                        from_layer=recipe.from_layer,
                    )
                )
            earlier = recipes.pop(recipe.from_layer)
            recipe = earlier.edit(steps=earlier.steps + recipe.steps)
        return recipe

    @property
    def recipes(self) -> tuple[tuple[str, Recipe], ...]:
        """Of every layer, in use or not."""
        return tuple((layer.name, self.whole_recipe(layer)) for layer in self.layers)

    def pinning(self) -> Self:
        """With this run as the one that later edits are compared with."""
        return self.edit(pinned=self.edit(pinned=None))

    def with_layers(self, *layers: Layer) -> Self:
        """More layers. Where a name is taken, an attribute's or component's file is added to it, or else a number."""
        every = list(self.layers)
        for layer in layers:
            made, names = layer.recipe.features, [layer.name]
            namesakes = [old.recipe.features for old in every if old.name == layer.name]
            if made and made.title not in layer.name and made not in namesakes:
                names.append(f"{layer.name} ({made.title})")
            names += [f"{layer.name} {number}" for number in range(2, len(every) + 3)]
            every.append(layer.edit(name=next(name for name in names if all(name != old.name for old in every))))
        return self.edit(layers=tuple(every))
