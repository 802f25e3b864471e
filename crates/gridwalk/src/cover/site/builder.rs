//! The settings of the `cover` job on a site.

use super::defaults::Given;
use super::guides::FoundGuide;
use crate::cover::robot::{Earlier, Robot};
use crate::plan::{Body, GuideCurve, SiteJob};
use crate::{Area, Corners, LapOrder, Pattern, Plan, Position, Side, ToolShape, Track};

/// Routes in metres over all the work ground that the robots can reach.
///
/// ```
/// use gridwalk::{Area, Pattern, Position, Search, Site, SiteCover};
///
/// let lawn = Area::rectangle(Position::new(0.0, 0.0)?, Position::new(8.0, 5.0)?);
/// let site = Site::from_areas(&[lawn], &[], &[])?;
/// let plan = SiteCover::new(0.5).pattern(Pattern::Stripes).run(&site, &Search::new())?;
/// assert!(plan.summary().objective() >= plan.summary().lower_bound());
/// # Ok::<(), gridwalk::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SiteCover {
    pub(super) job: SiteJob,
    pub(super) given: Given,
    pub(super) robots: Vec<Robot<Position>>,
    pub(super) keepouts: Vec<Area>,
    pub(super) zones: Vec<Area>,
    pub(super) areas: Vec<String>,
    pub(super) guide: Option<FoundGuide>,
    #[cfg(feature = "read")]
    pub(super) terrain: Option<crate::read::Source>,
    /// In degrees, across the way and along it.
    pub(super) field_of_view: Option<[f64; 2]>,
    pub(super) front_overlap: Option<f64>,
    pub(super) earlier: Vec<Earlier>,
    /// The number in `earlier` of the plan whose settings were taken over.
    pub(super) resumed: Option<usize>,
}

impl SiteCover {
    /// One closed route from the map's dock, else from a roomy spot, for a round tool of this
    /// diameter in metres.
    pub fn new(tool_width: f64) -> Self {
        Self {
            job: SiteJob::new(tool_width),
            given: Given::default(),
            robots: Vec::new(),
            keepouts: Vec::new(),
            zones: Vec::new(),
            areas: Vec::new(),
            guide: None,
            #[cfg(feature = "read")]
            terrain: None,
            field_of_view: None,
            front_overlap: None,
            earlier: Vec::new(),
            resumed: None,
        }
    }

    /// The rest of the job of `plan`: see [`resume`](Self::resume).
    pub fn resuming(plan: &Plan) -> Self {
        // A plan of another kind is refused by `run`, so this width is never used.
        Self::new(1.0).resume(plan)
    }

    /// The width of the tool. Unless it was given, the body's radius follows it.
    #[must_use]
    pub fn tool_width(mut self, metres: f64) -> Self {
        self.job.tool_width = metres;
        self
    }

    /// Adds a robot. With none, the job has [`Robot::default`].
    #[must_use]
    pub fn robot(mut self, robot: Robot<Position>) -> Self {
        self.robots.push(robot);
        self
    }

    /// The radius of the round body. The default is half the tool's width, and in flight at most 0.5.
    #[must_use]
    pub fn robot_radius(mut self, metres: f64) -> Self {
        (self.given.robot_radius, self.job.footprint) = (Some(metres), None);
        self
    }

    /// The body's corners, in place of a radius: metres ahead of the point that follows the route,
    /// and to its left. Their convex hull is used.
    #[must_use]
    pub fn footprint(mut self, corners: &[[f64; 2]]) -> Self {
        self.job.footprint = Some(corners.to_vec());
        self
    }

    /// Where the tool's centre is, in metres from the point that follows the route. The default is
    /// on that point.
    #[must_use]
    pub fn tool_offset(mut self, ahead: f64, left: f64) -> Self {
        self.job.tool_offset = [ahead, left];
        self
    }

    /// The default is [`ToolShape::Round`].
    #[must_use]
    pub fn tool_shape(mut self, shape: ToolShape) -> Self {
        self.job.tool_shape = shape;
        self
    }

    /// A further distance from every edge, for errors of position. The default is 0.08, more for
    /// a machine that steers or is long, and 5 in flight.
    #[must_use]
    pub fn clearance(mut self, metres: f64) -> Self {
        self.given.clearance = Some(metres);
        self
    }

    /// How far the working tool may reach over forbidden ground. The default is 0, and no limit
    /// for a [`camera`](Self::camera).
    #[must_use]
    pub fn overhang(mut self, metres: f64) -> Self {
        self.given.overhang = Some(Some(metres));
        self
    }

    /// The radius of the station round the map's dock, which only the way in and out enters. The
    /// default is the body's. At 0 the dock is a place like any other.
    #[must_use]
    pub fn dock_radius(mut self, metres: f64) -> Self {
        self.given.dock_radius = Some(metres);
        self
    }

    /// Each stop costs its braking and speeding up; at 0 they take no time. The default is 0.3, and
    /// 2.5 in flight.
    #[must_use]
    pub fn acceleration(mut self, metres_per_second_squared: f64) -> Self {
        self.given.acceleration = Some(metres_per_second_squared);
        self
    }

    /// The seconds for which its missions stop at each sharp corner. The default is 0.
    #[must_use]
    pub fn hold(mut self, seconds: u16) -> Self {
        self.job.hold = seconds;
        self
    }

    /// The share of the tool held in reserve for steering error. The default is 0.1.
    #[must_use]
    pub fn overlap(mut self, share: f64) -> Self {
        self.job.overlap = share;
        self
    }

    /// The number of laps along every edge. A machine whose turns do not fit gets more, with a
    /// warning. The default is as many as they need, and at least 1.
    #[must_use]
    pub fn edge_laps(mut self, laps: u32) -> Self {
        (self.job.edge_laps, self.job.exact_laps) = (laps, true);
        self
    }

    /// What laps do at corners that are too tight to work. The default is [`Corners::Square`] for
    /// a machine that steers, though its fastest route swings wide instead, and
    /// [`Corners::Round`] for one with only a work radius.
    #[must_use]
    pub fn corners(mut self, corners: Corners) -> Self {
        self.job.corners = Some(corners);
        self
    }

    /// Covers the ground once at each of these angles, in place of any given before. They are
    /// counter-clockwise from +x or east. By default each area has its own.
    #[must_use]
    pub fn angles(mut self, degrees: &[f64]) -> Self {
        self.job.angle = degrees.first().copied();
        self.job.angles = degrees.iter().skip(1).copied().collect();
        self.forget_resumed(|job| (job.along, job.curve) = (None, None));
        self
    }

    /// Lays the lanes parallel to the line from `a` to `b`, and whole spacings from it.
    #[must_use]
    pub fn along(mut self, a: Position, b: Position) -> Self {
        self.forget_guide();
        self.job.along = Some([a, b]);
        self
    }

    /// Lays the lanes parallel to the curve through `points`, and whole spacings from it. It goes
    /// on straight beyond its ends.
    #[must_use]
    pub fn along_curve(mut self, points: &[Position]) -> Self {
        if let &[a, b] = points {
            return self.along(a, b);
        }
        self.forget_guide();
        self.job.curve = Some(GuideCurve { points: points.to_vec(), is_edge: false });
        self
    }

    /// Lays the lanes parallel to the side of the work ground that is nearest to `place`.
    #[must_use]
    pub fn along_edge(mut self, place: Position) -> Self {
        self.forget_guide();
        self.guide = Some(FoundGuide::Side(place));
        self
    }

    /// Lays the lanes parallel to the contour through the middle of the ground. It needs a terrain.
    #[must_use]
    pub fn along_contour(mut self) -> Self {
        self.forget_guide();
        self.guide = Some(FoundGuide::Contour);
        self
    }

    /// The same for the way straight up and down the slope.
    #[must_use]
    pub fn along_fall_line(mut self) -> Self {
        self.forget_guide();
        self.guide = Some(FoundGuide::FallLine);
        self
    }

    /// For the mowing of this `number`, turns the lanes and shifts the inner laps, so that no two in
    /// a row share their tracks. The default, 0, changes nothing.
    #[must_use]
    pub fn vary(mut self, number: u32) -> Self {
        self.job.vary = number;
        self
    }

    /// The heights of the ground, from a GeoTIFF or an Esri ASCII grid that covers the site.
    #[cfg(feature = "read")]
    #[must_use]
    pub fn terrain(mut self, file: crate::read::Source) -> Self {
        self.terrain = Some(file);
        self
    }

    /// Forbids steeper ground. It needs a terrain.
    #[must_use]
    pub fn max_slope(mut self, degrees: f64) -> Self {
        self.job.max_slope = Some(degrees);
        self
    }

    /// A survey with a camera that sees these degrees `across` the way and `along` it. With the
    /// [`altitude`](Self::altitude) they set the tool's width, and the spacing of the photos. It
    /// sets the [`overlap`](Self::overlap) to 0.7.
    #[must_use]
    pub fn field_of_view(mut self, across: f64, along: f64) -> Self {
        self.field_of_view = Some([across, along]);
        self.overlap(0.7).camera(true)
    }

    /// The share of each photo of a survey that the next one has too. The default is 0.75.
    #[must_use]
    pub fn front_overlap(mut self, share: f64) -> Self {
        self.front_overlap = Some(share);
        self
    }

    /// The default is [`Pattern::Stripes`] outdoors, and [`Pattern::Fastest`] on floors.
    #[must_use]
    pub fn pattern(mut self, pattern: Pattern) -> Self {
        self.job.pattern = Some(pattern);
        self
    }

    /// The share of the ground within reach to sweep, from 0.9 to 1. By default 0.99 is checked,
    /// and stripes and rings sweep 0.999.
    #[must_use]
    pub fn sweep(mut self, share: f64) -> Self {
        self.job.sweep = Some(share);
        self
    }

    /// When the edge laps are driven, each one whole. The default is last, or any time for
    /// [`Pattern::Fastest`].
    #[must_use]
    pub fn laps(mut self, order: LapOrder) -> Self {
        self.job.laps = Some(order);
        self
    }

    /// The side of the machine that faces the edge on every lap. The default is either.
    #[must_use]
    pub fn edge_side(mut self, side: Side) -> Self {
        self.job.edge_side = Some(side);
        self
    }

    /// Transits keep this much further from edges, wherever there is room. The default is 0.
    #[must_use]
    pub fn transit_clearance(mut self, metres: f64) -> Self {
        self.job.transit_clearance = metres;
        self
    }

    /// The tightest circle that the machine can drive. The default, 0, turns on the spot.
    #[must_use]
    pub fn turn_radius(mut self, metres: f64) -> Self {
        self.job.turn_radius = metres;
        self
    }

    /// The tightest circle with the tool on. A machine that turns on the spot then does so only with
    /// the tool off. The default is that of [`turn_radius`](Self::turn_radius).
    #[must_use]
    pub fn work_radius(mut self, metres: f64) -> Self {
        self.job.work_radius = metres;
        self
    }

    /// Whether it may back up, with the tool off. By default it may not.
    #[must_use]
    pub fn reverse(mut self, allowed: bool) -> Self {
        self.job.reverse = allowed;
        self
    }

    /// Whether it flies, and so may leave the map's ground. It goes round exclusions, keep-outs
    /// and holes, and always comes home.
    #[must_use]
    pub fn flying(mut self, flies: bool) -> Self {
        self.job.flying = flies;
        self
    }

    /// It flies this high above home. Each trip counts its climb and its descent.
    #[must_use]
    pub fn altitude(mut self, metres: f64) -> Self {
        self.job.altitude = Some(metres);
        self.flying(true)
    }

    /// Whether the tool of a flight is a camera. It may see past the edges, photographs all of the
    /// ground, and passes over holes from an [`altitude`](Self::altitude) of 30 m.
    #[must_use]
    pub fn camera(mut self, is_camera: bool) -> Self {
        self.job.camera = is_camera;
        self
    }

    /// The driving speed. The default is 0.5.
    #[must_use]
    pub fn speed(mut self, metres_per_second: f64) -> Self {
        self.job.speed = metres_per_second;
        self
    }

    /// The time to turn 90° on the spot. The default is 2.
    #[must_use]
    pub fn turn_time(mut self, seconds: f64) -> Self {
        self.job.turn_time = seconds;
        self
    }

    /// Forbids this ground. It adds to earlier calls.
    #[must_use]
    pub fn keepout(mut self, area: &Area) -> Self {
        self.keepouts.push(area.clone());
        self
    }

    /// Works only in the zones, and crosses the rest. It adds to earlier calls.
    #[must_use]
    pub fn zone(mut self, area: &Area) -> Self {
        self.zones.push(area.clone());
        self
    }

    /// Works only the areas given, each one whole and in this order. `which` is a name in any
    /// letter case, `KEY=VALUE`, `#N` counted from 1, or a position `X,Y` inside.
    #[must_use]
    pub fn area(mut self, which: &str) -> Self {
        self.areas.push(which.to_owned());
        self
    }

    /// Works [each room](crate::Site::rooms_with) whole, after any [`area`](Self::area), in an order
    /// that keeps the ways between them short. A fleet shares out whole rooms.
    #[must_use]
    pub fn rooms(mut self, each_in_turn: bool) -> Self {
        self.job.rooms = each_in_turn;
        self
    }

    /// The most that one trip may take. The default is no limit.
    #[must_use]
    pub fn battery(mut self, seconds: f64) -> Self {
        self.job.battery = Some(seconds);
        self
    }

    /// The square metres that one load works. Only work drains it, and the dock refills it.
    #[must_use]
    pub fn tank(mut self, square_metres: f64) -> Self {
        self.job.tank = Some(square_metres);
        self
    }

    /// The share of each battery that is held back. The default is 0.1.
    #[must_use]
    pub fn reserve(mut self, share: f64) -> Self {
        self.given.reserve = Some(share);
        self
    }

    /// Limits the trips of each robot, and covers the most that they allow. It needs a battery or a tank.
    #[must_use]
    pub fn trips(mut self, trips: u32) -> Self {
        self.job.trips = Some(trips);
        self
    }

    /// Whether to time the routes so that no two robots touch: they wait, or go another way. By
    /// default a fleet is timed.
    #[must_use]
    pub fn apart(mut self, apart: bool) -> Self {
        self.given.apart = Some(apart);
        self
    }

    /// Plans only what the routes of `plan` left, and hands on its docks. It adds to earlier calls.
    #[must_use]
    pub fn done(mut self, plan: &Plan) -> Self {
        self.earlier.push(Earlier::Plan(Box::new(plan.clone())));
        self
    }

    /// As [`done`](Self::done), and takes over all the settings of `plan` but its trips and the
    /// battery left. Later calls override them; only keep-outs add to the plan's.
    #[must_use]
    pub fn resume(mut self, plan: &Plan) -> Self {
        if let Body::Site(earlier) = &plan.body {
            self.given = Given::of(&earlier.job);
            self.job = SiteJob {
                trips: None,
                robots: Vec::new(),
                done: Vec::new(),
                ..earlier.job.clone()
            };
        }
        self.resumed = Some(self.earlier.len());
        self.done(plan)
    }

    /// Plans only what `track` left. It adds to earlier calls.
    #[must_use]
    pub fn driven(mut self, track: &Track) -> Self {
        self.earlier.push(Earlier::Track(track.clone()));
        self
    }

    /// For a machine that holds its line exactly, so that a test can work out its figures.
    #[cfg(test)]
    pub(crate) fn exact(tool_width: f64) -> Self {
        let mut cover = Self::new(tool_width).clearance(0.0).dock_radius(0.0).apart(false);
        cover.given.overhang = Some(None);
        cover.reserve(0.0).acceleration(0.0)
    }

    fn forget_guide(&mut self) {
        (self.job.along, self.job.curve, self.guide) = (None, None, None);
        self.forget_resumed(|job| (job.angle, job.angles) = (None, Vec::new()));
    }

    /// Drops a resumed setting that a new one stands in for.
    fn forget_resumed(&mut self, forget: impl FnOnce(&mut SiteJob)) {
        if self.resumed.is_some() {
            forget(&mut self.job);
        }
    }
}
