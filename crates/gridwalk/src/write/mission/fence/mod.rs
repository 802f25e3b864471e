//! The ground that a robot may use, as an autopilot's fence.

mod reduction;

use geo::{BooleanOps, ConvexHull, Coord, CoordsIter, Intersects, LineString, MultiPolygon};

use self::reduction::Border;
use crate::Position;
use crate::error::{Error, Result};
use crate::geometry::{EdgeIndex, offset};
use crate::warning::{WarningKind, Warnings};
use crate::write::placed::Placed;
use crate::write::timed_route::TimedRoute;

/// The bytes that ArduPilot has for a fence on a board with 16 KiB of storage.
const ROVER_BYTES: usize = 672;
const COPTER_BYTES: usize = 560;

/// One outline, since ArduPilot takes several for their intersection, and the holes in it.
#[derive(Default)]
pub(super) struct Fence {
    pub rings: Vec<Ring>,
    /// The centre and the radius of each round hole.
    pub circles: Vec<(Position, f64)>,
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
        is_flown: bool,
        warnings: &mut Warnings,
    ) -> Result<Self> {
        let job = &placed.plan.job;
        let standoff = job.machine().footprint.standoff();
        let points = || routes.iter().flat_map(|route| &route.corners).map(|corner| corner.at);
        let ground = job.ground(placed.site)?;
        let free = ground.station.map_or(ground.free, |station| station.ground);
        let near = |places: LineString| {
            let hull = MultiPolygon::from(places.convex_hull());
            free.intersection(&offset(&hull, 2.0 * standoff, standoff / 4.0))
        };
        let middle = points().nth(points().count() / 2).unwrap_or_default();
        // A flight has no outline of its own.
        let flown =
            job.flying.then(|| near(points().chain(placed.site.work.coords_iter()).collect()));
        let mut border = border_round(flown.as_ref().unwrap_or(&free), middle)?;

        let mut ends = routes.iter().flat_map(|route| [route.corners[0].at, route.last().at]);
        if !job.flying && !ends.all(|end| free.intersects(&end)) {
            warnings.add(
                WarningKind::Export,
                "a trip begins or ends outside the fence; draw the dock into the map's free ground",
            );
        }
        let most = if is_flown { COPTER_BYTES } else { ROVER_BYTES };
        if border.bytes() > most {
            border = border_round(&near(points().collect()), middle).unwrap_or(border);
            let steps = routes.iter().flat_map(TimedRoute::stretches);
            let route =
                EdgeIndex::new(steps.map(|(from, to)| (geo::Line::new(from.at, to.at), ())));
            // The fence judges the body's centre, which has to be free to stray by the clearance.
            let room = standoff.midpoint(job.clearance).min(0.75 * standoff);
            border.reduce(most, &route, room);
        }
        if border.bytes() > most {
            return Err(Error::bad_input(format!(
                "the simplest fence that keeps off the route takes {} bytes, and ArduPilot holds {most}; plan the site in zones, or leave the fence out",
                border.bytes()
            ))
            .about("mission-fence"));
        }
        let ring = |(number, corners): (usize, &Vec<Coord>)| {
            let is_outline = number == 0;
            let mut corners: Vec<_> = corners.iter().map(|&at| placed.degrees(at)).collect();
            if is_outline {
                corners.reverse();
            }
            Ring { is_outline, corners }
        };
        let circles = border.circles.iter().map(|&(at, radius)| (placed.degrees(at), radius));
        Ok(Self {
            rings: border.rings.iter().enumerate().map(ring).collect(),
            circles: circles.collect(),
        })
    }
}

/// Of the part of `ground` that holds `point`.
fn border_round(ground: &MultiPolygon, point: Coord) -> Result<Border> {
    ground.iter().find(|part| part.intersects(&point)).map(Border::of).ok_or_else(|| {
        let message = "the route is not on the map's free ground; check the plan first";
        Error::bad_input(message).about("mission-fence")
    })
}
