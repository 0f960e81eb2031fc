"""A prospectivity study: its files and its settings."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from algorithms.io.gis.rasters import Band
from algorithms.messages import message, tr, untranslated
from algorithms.settings import Settings, setting
from algorithms.sources import Source
from algorithms.tables import ReadOptions, TableSource
from algorithms.tables.source import Step

MOST_LAYERS = 100
AUTOMATIC = {None: message("automatic")}
MAKES = {
    "distance": message("Distance to them"),
    "density": message("Their density"),
    "polygons": message("Polygons by attribute"),
    "surface": message("Surface from samples"),
}
_CRS = untranslated("A code such as EPSG:28350, for a file that states none or the wrong one.")
_SHIFT = untranslated(
    "Only where no shift is published: dX, dY and dZ to WGS 84 in metres, or 7 parameters as in PROJ's towgs84."
)


class Features(Settings):
    """Points, lines or polygons from a vector file, or points from a table with coordinate columns."""

    file: Source | None = None
    table: TableSource | None = None
    encoding: str = setting(
        "", "Encoding", "Of the attributes, such as gb18030 or cp1251.", labels={"": message("automatic")}
    )
    steps: tuple[Annotated[Step, Field(discriminator="step")], ...] = ()
    """What prepares the attributes of a vector file."""
    layer: str = setting("", "Layer in the file", "Which layer of a GeoPackage, geodatabase, KML or archive to read.")
    x: str = setting("", "X column", "The easting or longitude.", labels={"": message("automatic")})
    y: str = setting("", "Y column", "The northing or latitude.", labels={"": message("automatic")})
    keep: str = setting("", "Keep where", 'A rule on the attributes, such as TYPE = "thrust" and LENGTH > 500.')
    crs: str = setting("", "Coordinate system", _CRS)
    shift: str = setting("", "Datum shift", _SHIFT)

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if (self.file is None) == (self.table is None):
            raise ValueError(message("Features come from either a vector file or a table"))
        return self

    @property
    def name(self) -> str:
        return self.file.name if self.file else self.table.name if self.table else ""

    @property
    def attributes(self) -> TableSource:
        if self.file is None:
            assert self.table
            return self.table
        options = ReadOptions(sheet=self.layer or None, encoding=self.encoding or None)
        return TableSource(files=(self.file,), options=options, steps=self.steps)

    def with_attributes(self, source: TableSource) -> Self:
        return self.edit(table=source) if self.table else self.edit(steps=source.steps)

    @property
    def title(self) -> str:
        name = self.layer or Path(self.name).stem
        return tr("{name} where {rule}", name=name, rule=self.keep) if self.keep else name


class Raster(Settings):
    file: Source
    band: int = setting(1, "Band", "Which band of the raster to read, counted from 1.", ge=1)
    variable: str = setting("", "Variable", "Which variable of a netCDF file to read.")
    nodata: float | None = setting(
        None, "NoData value", "A value that means 'no data' although the file does not say so.", labels=AUTOMATIC
    )
    crs: str = setting("", "Coordinate system", _CRS)
    shift: str = setting("", "Datum shift", _SHIFT)

    @property
    def name(self) -> str:
        return self.file.name

    @property
    def grid(self) -> Band:
        return Band(self.file, self.band, self.variable)


class Calculate(Settings):
    step: Literal["calculate"] = "calculate"
    formula: str = setting("value", "Formula", "Of each cell's value, such as ln(value) or value > 500.")


LayerStep = Calculate


class Recipe(Settings):
    """How a layer's cells are made: from a raster, features or another layer, and then through a chain of steps."""

    raster: Raster | None = None
    features: Features | None = None
    from_layer: str = ""
    make: Literal["distance", "density", "polygons", "surface"] | None = setting(
        None, "Make", "What to make of the features; a raster is used as it is.", labels=MAKES
    )
    kind: Literal["continuous", "categorical"] = setting(
        "continuous",
        "Kind",
        "Continuous values have an order (grades, ranked classes); rock codes have none.",
        labels={"continuous": message("Continuous"), "categorical": message("Categorical")},
    )
    attribute: str = setting(
        "",
        "Attribute",
        "The column that gives the values.",
        labels={"": message("none")},
    )
    radius: float | None = setting(
        None,
        "Radius",
        "Of the circle for a density; the farthest a surface reaches from a sample.",
        unit="m",
        labels=AUTOMATIC,
        gt=0,
        le=1e7,
    )
    logarithm: bool = setting(False, "Average the logarithms", "Keeps one very high assay from swamping a surface.")
    steps: tuple[LayerStep, ...] = ()

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if sum(map(bool, (self.raster, self.features, self.from_layer))) != 1:
            raise ValueError(message("A layer is made from one raster, one set of features or one other layer"))
        if (self.make is None) != (self.features is None):
            raise ValueError(message("Say what to make of features; a raster is used as it is"))
        return self

    @property
    def origin(self) -> Raster | Features:
        origin = self.raster or self.features
        assert origin
        return origin


class Pattern(Settings):
    """How weights of evidence split a continuous layer in two."""

    direction: Literal["ascending", "descending"] | None = setting(
        None,
        "Favourable",
        "Ascending tables add up from the lowest value, descending ones from the highest.",
        labels={
            None: message("Automatic"),
            "ascending": message("Low (ascending)"),
            "descending": message("High (descending)"),
        },
    )
    threshold: float | None = setting(None, "Threshold", "The last value that counts as favourable.", labels=AUTOMATIC)


class Layer(Settings):
    name: str = setting(..., "Name", "What the layer is called in maps and tables.", min_length=1)
    recipe: Recipe
    use: bool = setting(True, "Use", "Whether the layer enters the models.")
    pattern: Pattern = Pattern()


class Ground(Settings):
    """The study area and its cells. With no area given, it is the ground that the first raster spans.

    Parameters
    ----------
    area : Features | Raster | None
        Polygons, or a raster whose cells with values are the area.
    """

    area: Features | Raster | None = None
    bounds: tuple[float, float, float, float] | None = setting(
        None, "Bounds", "West, south, east and north, in the first layer's coordinates."
    )
    cell: float | None = setting(
        None,
        "Cell size",
        "Left blank, it is refined until a cell holds one deposit, within sensible limits.",
        unit="m",
        labels=AUTOMATIC,
        ge=0.001,
        le=1e6,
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
            "blend": "RBF + additive",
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
        labels={None: "inferred"},
        ge=1e-6,
        le=1e6,
    )
    width: float | None = setting(
        None,
        "Kernel width σ²",
        "Larger is smoother. Left blank, the evidence chooses it.",
        labels={None: "inferred"},
        ge=1e-3,
        le=1e6,
    )
    binary: bool = setting(False, "Binary layers", "Split each layer into favourable or not, as the paper does.")
    hyperprior: bool = setting(True, "Weak prior on C and width", "Keeps them from running to extremes.")
    seed: int = setting(0, "Seed", "Decides which background cells or sites are drawn.", ge=0, le=2**31)


class Weighting(Settings):
    """Settings of weights of evidence."""

    rule: Literal["studentised", "contrast"] = setting(
        "studentised",
        "Threshold at",
        "Where a continuous layer is split: at the largest studentised contrast, or the largest significant contrast.",
        labels={"studentised": message("Largest C/s(C)"), "contrast": message("Largest contrast")},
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
    repeats: int = setting(3, "Repeats", "How often the blocks are laid afresh.", ge=1, le=50)
    compare: bool = setting(
        False, "Compare with other models", "Also test an SVM, a random forest and logistic regression."
    )
    seed: int = setting(0, "Seed of the folds", "Decides where the blocks lie.", ge=0, le=2**31)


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
    away: float = setting(0.0, "Away from deposits", "Leave out ground this near a known deposit.", unit="m", ge=0)
    smallest: float = setting(0.0, "Smallest target", "Leave out smaller targets.", unit="km²", ge=0)
    tenements: Features | None = None
    """Targets are kept within these polygons."""
    parcels: Features | None = None
    """Polygons to rank by their scores; the tenements if there are none."""


class Study(Settings):
    """Known deposits and evidence layers, and the settings for each stage of their analysis.

    Parameters
    ----------
    deposits : Features | None
        The known deposits.
    layers : tuple[Layer, ...]
        The evidence.
    ground, model, weights, validation, targets
        The settings of each stage.
    """

    deposits: Features | None = None
    layers: tuple[Layer, ...] = ()
    ground: Ground = Ground()
    model: Model = Model()
    weights: Weighting = Weighting()
    validation: Validation = Validation()
    targets: Targeting = Targeting()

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

    def with_layers(self, *layers: Layer) -> Self:
        """More layers, numbered where a name is taken."""
        every = list(self.layers)
        for layer in layers:
            names = (layer.name, *(f"{layer.name} {number}" for number in range(2, len(every) + 3)))
            every.append(layer.edit(name=next(name for name in names if all(name != old.name for old in every))))
        return self.edit(layers=tuple(every))
