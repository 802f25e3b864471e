"""From a farm portal's parcel to a picture of the route.

Run it from the repository's root, or open it as a notebook: each `# %%` begins a cell.
It needs GeoPandas.
"""

# %% The file's parcels
import geopandas
import gridwalk
import shapely

for parcel in gridwalk.parcels("examples/parcels.zip"):
    print(parcel.area, parcel.name, f"{parcel.work_m2 / 10_000:.1f} ha")

# %% One of them. In a notebook, a map or a plan on a cell's last line draws itself.
field = gridwalk.read("examples/parcels.zip", area="Pit field")
print(field)

# %% A wet patch to stay out of, as a shape in longitude and latitude
(west, south), (east, north) = field.info["extent"]
wet = shapely.Point(0.7 * west + 0.3 * east, 0.6 * south + 0.4 * north).buffer(0.0002, quad_segs=3)

# %% The plan
plan = gridwalk.cover(field, tool_width=12, overlap="5%", speed=2.5, keepout=[wet], effort="fast")
print(plan)

# %% Its legs as a table, and the metres of each kind
legs = geopandas.GeoDataFrame.from_features(plan, crs=plan.crs)
print(legs.to_crs(legs.estimate_utm_crs()).length.groupby(legs["leg"]).sum().round())

# %% The picture, and the plan for later
plan.save("parcel.png")
plan.save("parcel.json")
