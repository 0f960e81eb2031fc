"""The files of a study, and how each evidence layer is made from them."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from algorithms.io.gis.rasters import Band
from algorithms.messages import message, tr, untranslated
from algorithms.prospectivity.layer_steps import LayerStep
from algorithms.settings import Settings, setting
from algorithms.sources import Source
from algorithms.tables import ReadOptions, TableSource
from algorithms.tables.source import Step

AUTOMATIC = {None: message("automatic")}
MAKES = {
    "distance": message("Distance to them"),
    "density": message("Their density"),
    "intersections": message("Distance to their intersections"),
    "bends": message("Distance to their bends"),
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
    nodes: bool = setting(False, "The points are a grid's nodes", "Their values are used as a raster's, unsmoothed.")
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


class Recipe(Settings):
    """How a layer's cells are made: from a raster, features or another layer, and then through a chain of steps."""

    raster: Raster | None = None
    features: Features | None = None
    from_layer: str = ""
    make: Literal["distance", "density", "intersections", "bends", "polygons", "surface"] | None = setting(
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
    strike: float | None = setting(
        None,
        "Strike",
        "Keep only the parts of lines that run this way, clockwise from grid north.",
        unit="°",
        labels={None: message("any")},
        ge=0,
        le=360,
    )
    within: float = setting(22.5, "Give or take", "How far from that strike a line may run.", unit="°", gt=0, le=90)
    turn: float = setting(20.0, "Least bend", "The change of strike that makes a bend.", unit="°", gt=0, lt=180)
    elements: tuple[str, ...] = setting(
        (), "Elements", "Columns to combine in place of one attribute, with semicolons between them."
    )
    component: int | None = setting(
        None,
        "Component",
        "Which principal component of the elements' centred log-ratios. Left blank, their mean standardised logarithm.",
        labels={None: message("none: an anomaly")},
        ge=1,
    )
    level_by: str = setting(
        "",
        "Level by",
        "A column of the samples, such as the survey, or a layer of rock units.",
        labels={"": message("nothing")},
    )
    interpolation: Literal["inverse-distance", "kriging"] = setting(
        "inverse-distance",
        "Interpolation",
        "Kriging fits a variogram, and smooths as much as the samples are noisy.",
        labels={"inverse-distance": message("Inverse distance"), "kriging": message("Ordinary kriging")},
    )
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


class Membership(Settings):
    """How a layer enters a fuzzy overlay."""

    poor: float | None = setting(None, "Poor at", "The value whose membership is 0.05.", labels=AUTOMATIC)
    good: float | None = setting(None, "Good at", "The value whose membership is 0.95.", labels=AUTOMATIC)
    favoured: tuple[str, ...] = setting(
        (), "Favoured units", "With semicolons between them. They get 0.95, and the others 0.05."
    )
    part: Literal["source", "pathway", "trap"] | None = setting(
        None,
        "Stands for",
        "Layers for the same part of the mineral system are combined first.",
        labels={
            None: message("Itself"),
            "source": message("Source"),
            "pathway": message("Pathway"),
            "trap": message("Trap"),
        },
    )
    weight: float = setting(1.0, "Weight", "In a weighted sum.", gt=0, le=1e6)


class Layer(Settings):
    name: str = setting(..., "Name", "What the layer is called in maps and tables.", min_length=1)
    recipe: Recipe
    use: bool = setting(True, "Use", "Whether the layer enters the models.")
    independent: bool = setting(
        False,
        "Made without knowing the deposits",
        "Answers the question about a layer that fits them suspiciously well.",
    )
    pattern: Pattern = Pattern()
    membership: Membership = Membership()
