"""The names of a raster's classes."""

import rasterio
import rasterio.shutil
from defusedxml import ElementTree

from algorithms.cache import stage
from algorithms.io.gis.rasters import Band, opened
from algorithms.io.gis.vectors import read_attributes
from algorithms.io.sidecars import sidecar

# GDAL's numbers for what a column of an attribute table is used for, and for the type of text.
_NAME, _LEAST, _GREATEST, _VALUE = "2", "3", "4", "5"
_TEXT = "2"
WIDEST_RANGE = 10_000


@stage
def class_names(band: Band) -> dict[float, str]:
    """Names by cell value, from the raster's attribute table or its category names."""
    if table := sidecar(band.source.verified_path(), ".vat.dbf"):
        sheet = read_attributes(table)
        columns = {name: cells.to_pylist() for name, cells in zip(sheet.names or (), sheet.columns, strict=True)}
        values: list[str] = next((cells for name, cells in columns.items() if name.lower() == "value"), [])
        names: list[str] = next(
            (cells for name, cells in columns.items() if name not in sheet.typed and any(cells)), []
        )
        return {float(value): name for value, name in zip(values, names, strict=False) if value and name}
    return {value: name.strip() for value, name in _described_classes(band).items() if name.strip()}


def _described_classes(band: Band) -> dict[float, str]:
    """rasterio has no call for attribute tables, but GDAL writes them into a raster's description."""
    with opened(band) as dataset, rasterio.MemoryFile(ext=".vrt") as description:
        rasterio.shutil.copy(dataset, description.name, driver="VRT")
        text = description.read().decode(errors="replace")
    described = ElementTree.fromstring(text).findall("VRTRasterBand")[band.number - 1]
    table = described.find("GDALRasterAttributeTable")
    if table is None:
        return {float(value): category.text or "" for value, category in enumerate(described.iter("Category"))}
    fields, rows = table.findall("FieldDefn"), [[cell.text or "" for cell in row] for row in table.iter("Row")]

    def column(tag: str, *wanted: str) -> list[str] | None:
        found = (at for at, field in enumerate(fields) if field.findtext(tag).lower() in wanted)
        return next(([row[at] for row in rows] for at in found), None)

    names = column("Usage", _NAME) or column("Type", _TEXT) or []
    if values := column("Usage", _VALUE) or column("Name", "value"):
        return dict(zip(map(float, values), names, strict=False))
    if (least := column("Usage", _LEAST)) and (greatest := column("Usage", _GREATEST)):
        spans = (range(int(float(low)), int(float(high)) + 1) for low, high in zip(least, greatest, strict=True))
        return {float(value): name for span, name in zip(spans, names, strict=False) for value in span[:WIDEST_RANGE]}
    first, step = float(table.get("Row0Min", 0)), float(table.get("BinSize", 1))
    return {first + step * row: name for row, name in enumerate(names)}
