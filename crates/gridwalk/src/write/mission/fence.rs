//! The ground that a robot may use, as an autopilot's fence.

use geo::orient::Direction;
use geo::{
    BooleanOps, ConvexHull, CoordsIter, Intersects, LineString, MultiPolygon, Orient, Polygon,
};

use crate::Position;
use crate::error::{Error, Result};
use crate::geometry::{offset, simplified_ring};
use crate::warning::{WarningKind, Warnings};
use crate::write::placed::Placed;
use crate::write::timed_route::TimedRoute;

/// The share of the body's radius and clearance by which the fence may differ from the edge. The
/// fence judges the body's centre, so the route stays well inside.
const SHARE_OF_STANDOFF: f64 = 0.25;
/// ArduPilot counts a fence's corners in one byte.
const MOST_CORNERS: usize = 255;

/// One outline, since ArduPilot takes several for their intersection, and the holes in it.
#[derive(Default)]
pub(super) struct Fence {
    pub rings: Vec<Ring>,
}

pub(super) struct Ring {
    pub is_outline: bool,
    /// Open and clockwise.
    pub corners: Vec<Position>,
}

impl Fence {
    /// The fence for the trips of one robot.
    pub fn around(
        placed: Placed<'_>,
        routes: &[TimedRoute],
        warnings: &mut Warnings,
    ) -> Result<Self> {
        let job = &placed.plan.job;
        let standoff = job.machine().footprint.standoff();
        let tolerance = SHARE_OF_STANDOFF * standoff;
        let points = || routes.iter().flat_map(|route| &route.corners).map(|corner| corner.at);
        let ground = job.ground(placed.site)?;
        let mut free = ground.station.map_or(ground.free, |station| station.ground);
        if job.flying {
            // A flight has no outline of its own.
            let all: LineString = points().chain(placed.site.work.coords_iter()).collect();
            let hull = MultiPolygon::from(all.convex_hull());
            free = free.intersection(&offset(&hull, 2.0 * standoff, tolerance));
        }
        let middle = points().nth(points().count() / 2);
        let Some(region) = free.iter().find(|it| middle.is_some_and(|at| it.intersects(&at)))
        else {
            let message = "the route is not on the map's free ground; check the plan first";
            return Err(Error::bad_input(message).about("mission-fence"));
        };
        let mut ends = routes.iter().flat_map(|route| [route.corners[0].at, route.last().at]);
        if !ends.all(|end| region.intersects(&end)) {
            warnings.add(
                WarningKind::Export,
                "a trip begins or ends outside the fence; draw the dock into the map's free ground",
            );
        }
        let ring = |(number, ring): (usize, &LineString)| {
            let ring = Polygon::new(ring.clone(), Vec::new()).orient(Direction::Reversed);
            let mut corners = simplified_ring(ring.exterior(), tolerance, |_| true);
            // A thin obstacle would become a line.
            if corners.len() < 4 {
                corners.clone_from(&ring.exterior().0);
            }
            let corners = corners.iter().skip(1).map(|&corner| placed.degrees(corner)).collect();
            Ring { is_outline: number == 0, corners }
        };
        let rings = [region.exterior()].into_iter().chain(region.interiors());
        let rings: Vec<_> = rings.enumerate().map(ring).collect();
        let corners: usize = rings.iter().map(|ring| ring.corners.len()).sum();
        if corners > MOST_CORNERS {
            warnings.add(WarningKind::Export, format!(
                "the fence has {corners} corners, and ArduPilot holds {MOST_CORNERS} at most; draw simpler outlines"
            ));
        }
        Ok(Self { rings })
    }
}
