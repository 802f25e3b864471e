"""Writes the binary samples beside it. It needs pyshp and shapely: `python make.py`."""

import sqlite3
import struct
import zipfile
from io import BytesIO
from pathlib import Path

import shapefile
import shapely

HERE = Path(__file__).parent
RD_NEW = (
    'PROJCS["RD_New",GEOGCS["GCS_Amersfoort",DATUM["D_Amersfoort",'
    'SPHEROID["Bessel_1841",6377397.155,299.1528128]],'
    'PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],PROJECTION["Double_Stereographic"],'
    'PARAMETER["False_Easting",155000.0],PARAMETER["False_Northing",463000.0],'
    'PARAMETER["Central_Meridian",5.38763888888889],PARAMETER["Scale_Factor",0.9999079],'
    'PARAMETER["Latitude_Of_Origin",52.1561605555556],UNIT["Meter",1.0]]'
)


def square(x: float, y: float, side: float) -> shapely.Polygon:
    """Anticlockwise, with its corner x and y metres from the middle of the Dutch grid."""
    return shapely.box(155000 + x, 463000 + y, 155000 + x + side, 463000 + y + side)


def shapes() -> None:
    def ring(x: float, y: float, side: float, way: int) -> list[tuple[float, ...]]:
        return list(square(x, y, side).exterior.coords)[::way]

    parts = {extension: BytesIO() for extension in ("shp", "shx", "dbf")}
    with shapefile.Writer(**parts, shapeType=shapefile.POLYGON, encoding="cp1252") as writer:
        writer.field("NAAM", "C", 12)
        writer.field("CROP", "N", 8, 3)
        # The hole follows the wrong outline, and the last parcel is wound the wrong way.
        writer.poly([ring(0, 0, 100, -1), ring(200, 0, 10, -1), ring(10, 10, 20, 1)])
        writer.record("Süd", 7)
        writer.null()
        writer.record("Sold", 7)
        writer.poly([ring(90000, 0, 50, 1), ring(90010, 10, 10, -1)])
        writer.record("East", 9)
    files = {f"set/parcels.{extension.upper()}": data.getvalue() for extension, data in parts.items()}
    files |= {"set/parcels.prj": RD_NEW.encode(), "set/parcels.cpg": b"1252"}
    files["__MACOSX/set/._parcels.shp"] = b""
    with zipfile.ZipFile(HERE / "parcels.zip", "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data)


def package() -> None:
    def blob(shape: shapely.Geometry, order: int) -> bytes:
        wkb: bytes = shapely.to_wkb(shape, byte_order=order, flavor="iso")
        return b"GP\0\3" + struct.pack("<i4d", 1, 0, 0, 0, 0) + wkb

    (path := HERE / "parcels.gpkg").unlink(missing_ok=True)
    with sqlite3.connect(path) as base:
        # Small pages give interior pages and overflow chains.
        base.executescript("""
            PRAGMA page_size = 512; PRAGMA application_id = 0x47504B47;
            CREATE TABLE gpkg_spatial_ref_sys (srs_name TEXT, srs_id INTEGER NOT NULL PRIMARY KEY,
                organization TEXT, organization_coordsys_id INTEGER, definition TEXT);
            CREATE TABLE gpkg_geometry_columns (table_name TEXT, column_name TEXT, geometry_type_name TEXT,
                srs_id INTEGER, CONSTRAINT pk PRIMARY KEY (table_name, column_name));
            CREATE TABLE "fields (2)" (fid INTEGER, [crop, main] TEXT(9) DEFAULT 'a,b', -- a note, this
                geom BLOB, "size" DECIMAL(5, 2), PRIMARY KEY (fid));
            CREATE TABLE obstacles (fid INTEGER PRIMARY KEY, geom BLOB, radius REAL);
            INSERT INTO gpkg_spatial_ref_sys VALUES ('RD', 1, 'epsg', 28992, '');
            INSERT INTO gpkg_geometry_columns
                VALUES ('fields (2)', 'geom', '', 1), ('obstacles', 'geom', '', 1);
        """)
        first = shapely.force_3d(shapely.MultiPolygon([square(0, 0, 100).segmentize(5)]))
        rows: list[tuple[str, bytes | None, float]] = [("rye", blob(first, 0), -300), ("none", None, 0)]
        rows += [("oats", blob(square(200 * n, 0, 10), 1), n / 2) for n in range(1, 20)]
        base.executemany('INSERT INTO "fields (2)" VALUES (NULL, ?, ?, ?)', rows)
        base.execute("INSERT INTO obstacles VALUES (1, ?, 10)", [blob(square(40, 40, 20).centroid, 1)])


shapes()
package()
