"""Files that point to the network are refused. The address is that of a listener made here."""

import json
import socket

import pytest
import rasterio

from algorithms.errors import InputError
from algorithms.io.gis.rasters import reading
from algorithms.prospectivity import analyse, layer

RASTER = (
    '<VRTDataset rasterXSize="80" rasterYSize="100"><GeoTransform>480000,500,0,7000000,0,-500</GeoTransform>'
    '<VRTRasterBand dataType="Byte" band="1"><SimpleSource><SourceFilename>/vsicurl/{0}/a.tif</SourceFilename>'
    "</SimpleSource></VRTRasterBand></VRTDataset>"
)
SERVICE = (
    '<GDAL_WMS><Service name="TiledWMS"><ServerUrl>{0}/wms?</ServerUrl>'
    "<TiledGroupName>a</TiledGroupName></Service></GDAL_WMS>"
)
VECTOR = (
    '<OGRVRTDataSource><OGRVRTLayer name="a"><SrcDataSource>{0}/a.json</SrcDataSource></OGRVRTLayer></OGRVRTDataSource>'
)


@pytest.fixture
def address():
    with socket.create_server(("127.0.0.1", 0)) as listener, rasterio.Env(GDAL_HTTP_TIMEOUT=1):
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.vrt", RASTER),
        ("a.tif", RASTER),
        ("a.asc", SERVICE),
        ("a.shp", VECTOR),
        ("a.gpkg", VECTOR),
        ("a.geojson", VECTOR),
        ("rock.tif.msk", RASTER),
        ("rock.tif.ovr", RASTER),
    ],
    ids=lambda text: text[:12],
)
def test_a_pointer_is_refused_whatever_its_name(district, address, name, content):
    (district.folder / "a.shx").touch()
    (district.folder / name).write_text(content.format(address))
    with pytest.raises(InputError, match=name):
        analyse(district.study(layer(district.rock_file if name.startswith("rock") else district.folder / name)))


def test_a_coordinate_system_on_the_web_is_refused(district, address):
    crs = {"type": "link", "properties": {"href": f"{address}/crs", "type": "proj4"}}
    point = {"type": "Feature", "properties": {}, "geometry": {"type": "Point", "coordinates": [1, 2]}}
    (district.folder / "a.geojson").write_text(
        json.dumps({"type": "FeatureCollection", "crs": crs, "features": [point]})
    )
    with pytest.raises(InputError, match="web address"):
        analyse(district.study(layer(district.folder / "a.geojson")))


@pytest.mark.parametrize("prefix", ["/vsicurl/", "WMS:"])
def test_gdal_itself_cannot_connect_while_a_raster_is_read(address, prefix):
    with pytest.raises(InputError), reading("a.tif"):
        rasterio.open(f"{prefix}{address}/a.tif")
