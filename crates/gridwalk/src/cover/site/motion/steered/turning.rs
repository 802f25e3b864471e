//! A region as a steered machine sees it: which moves clear, and where its turning circles fit.

use std::f64::consts::PI;

use geo::algorithm::orient::Direction;
use geo::{Coord, Line, MultiPolygon, Orient};

use crate::Side;
use crate::cover::site::space::{FreeSpace, ROUNDING, numbered_outlines};
use crate::geometry::{Clearance, EdgeIndex, Vector};
use crate::machine::{Collisions, Drive, Gear, Pose, Segment};
use crate::plan::{SiteJob, rules};

/// In metres: the tightest arc that can be stored. Rounding would hide the headings of a tighter
/// one.
pub(super) const LEAST_RADIUS: f64 = 0.1;
/// Stored chords lie within this share of the site's margin of their arcs.
const MARGIN_TO_STORED_SAG: f64 = 0.2;
/// In radii: the sag of the longest chords that stand for an arc in a test, those of 45°.
const COARSE_SAG: f64 = 0.08;
/// In radii or lane spacings, whichever is more: the step of the search for a turning circle along
/// a line.
const STEP: f64 = 0.2;
/// The steps after which that search gives up.
const MOST_STEPS: u32 = 500;

pub(crate) struct TurningSpace<'a> {
    pub space: &'a FreeSpace,
    pub drive: Drive,
    pub radius: f64,
    /// How far a stored chord may lie from its arc.
    pub sag: f64,
    /// Where the body's centre has the margin to spare. The ground is on the left of its edges.
    pub places: MultiPolygon,
    /// Of the turning circles that fit there: one polygon for each turning area.
    pub centres: MultiPolygon,
    /// The edges of `centres`, each with the number of its area.
    pub centre_edges: EdgeIndex<usize>,
    inside_centres: Clearance,
    /// Keeps `standoff` and `coarse_sag` from the walls.
    walls: Clearance,
    standoff: f64,
    coarse_sag: f64,
    /// For a body that is not round, facing either way: on lines, and on arcs.
    outline: Option<[Collisions; 2]>,
    /// That body as it is, with nothing to spare.
    pub true_body: Option<Collisions>,
    /// The side that faces the edge on every lap.
    pub edge_side: Option<Side>,
}

impl<'a> TurningSpace<'a> {
    pub fn new(
        space: &'a FreeSpace,
        component: usize,
        job: &SiteJob,
        edge_side: Option<Side>,
    ) -> Self {
        let drive = space.machine.drive;
        let drive = drive.steered(drive.radius.max(LEAST_RADIUS), drive.reverses);
        let (radius, sag) = (drive.radius, MARGIN_TO_STORED_SAG * space.margin);
        let places = MultiPolygon::from(space.components.0[component].orient(Direction::Default));
        let standoff = space.machine.footprint.standoff() + ROUNDING;
        let coarse_sag = (COARSE_SAG * radius).min(standoff).max(sag);
        let (centres, walls) = rayon::join(
            || {
                space
                    .offset(&places, -radius - space.machine.footprint.sway())
                    .orient(Direction::Default)
            },
            || Clearance::new(&space.free, standoff + coarse_sag),
        );
        let (centre_edges, inside_centres) =
            (numbered_outlines(&centres), Clearance::new(&centres, 0.0));
        let outline = job.outline().map(|outline| {
            let (outline, spare) = (outline.either_way(), job.clearance + ROUNDING + sag);
            let outer = outline.farthest_from(0.0);
            [spare, spare + rules::wobble(outer)]
                .map(|spare| Collisions::new(&space.free, Some(&outline), outer, spare))
        });
        Self {
            outline,
            true_body: job.outline().map(|it| {
                Collisions::new(
                    &space.free,
                    Some(&it),
                    it.farthest_from(0.0),
                    job.clearance + ROUNDING,
                )
            }),
            edge_side,
            space,
            drive,
            radius,
            sag,
            places,
            centres,
            centre_edges,
            inside_centres,
            walls,
            standoff,
            coarse_sag,
        }
    }

    /// The seconds of the quickest turn from one lane into another.
    pub fn u_turn(&self) -> f64 {
        let across = (self.space.spacing() - 2.0 * self.radius).max(0.0);
        self.drive.driving(PI * self.radius + across) + self.drive.turning(PI)
    }

    /// Whether a turning circle fits anywhere. If not, the machine can only follow the ground round.
    pub fn has_room_to_turn(&self) -> bool {
        !self.centres.0.is_empty()
    }

    /// Whether a course sweeps other ground if it is driven the other way.
    pub fn is_one_way(&self) -> bool {
        self.space.machine.tool.offset != Coord::zero()
    }

    /// How far the chords of a plan lie from their arcs. A long body needs shorter ones.
    pub fn stored_sag(&self) -> f64 {
        let fine = self.radius * rules::SHAPED_ARC_STEP.powi(2) / 8.0;
        if self.space.machine.is_shaped() { self.sag.min(fine) } else { self.sag }
    }

    /// Whether the body can stand so.
    pub fn holds(&self, pose: Pose) -> bool {
        self.walls.contain(pose.at) && self.clears(Segment::line(pose, 0.0, Gear::Forward))
    }

    /// Whether a move from a place on the ground is clear, however it is cut into stored chords.
    ///
    /// A turning circle that fits settles many arcs, and a long chord with its own sag to spare most
    /// others. The rest are halved.
    pub fn clears(&self, segment: Segment) -> bool {
        if let Some(outline) = &self.outline {
            return outline[usize::from(segment.turn != 0.0)].clears(segment);
        }
        let (Segment { from, length, turn, gear }, half) = (segment, segment.length / 2.0);
        if segment.sag() > self.coarse_sag {
            let left = if gear == Gear::Reverse { -length } else { length } / turn;
            if (left.abs() - self.radius).abs() < ROUNDING && self.is_centre(from.beside(left)) {
                return true;
            }
        }
        if turn.abs() > PI {
            return self.clears(segment.part(0.0, half)) && self.clears(segment.part(half, length));
        }
        self.clears_arc(Line::new(from.at, segment.end().at), (turn / 4.0).tan(), segment.sag())
    }

    /// The `bulge` is the tangent of a quarter of the turn, which halves an arc with no sine.
    fn clears_arc(&self, chord: Line, bulge: f64, sag: f64) -> bool {
        if sag <= self.coarse_sag && self.keeps(chord, sag.max(self.sag)) {
            return true;
        }
        let middle = (chord.start + chord.end - chord.delta().left() * bulge) / 2.0;
        let bulge = bulge / (1.0 + (1.0 + bulge * bulge).sqrt());
        sag > self.sag
            && self.keeps(Line::new(chord.end, chord.end), self.sag)
            && self.clears_arc(Line::new(chord.start, middle), bulge, sag / 4.0)
            && self.clears_arc(Line::new(middle, chord.end), bulge, sag / 4.0)
    }

    fn keeps(&self, line: Line, spare: f64) -> bool {
        self.walls.clear_by(line, (self.standoff + spare) / (self.standoff + self.coarse_sag))
    }

    pub fn is_centre(&self, point: Coord) -> bool {
        self.inside_centres.contain(point)
    }

    /// Whether the turning circle to the left fits, or the one to the right.
    pub fn can_circle(&self, pose: Pose) -> bool {
        self.is_centre(pose.beside(self.radius)) || self.is_centre(pose.beside(-self.radius))
    }

    /// Between the poses that are tried along a line.
    pub fn step(&self) -> f64 {
        STEP * self.radius.max(self.space.spacing())
    }

    /// The straight drive in this gear from `pose` to where it can circle, if that is no longer
    /// than `longest`.
    pub fn run_out(&self, pose: Pose, gear: Gear, longest: f64) -> Option<Segment> {
        let mut here = pose;
        for number in 0..=MOST_STEPS.min((longest / self.step()) as u32) {
            if self.can_circle(here) {
                return Some(Segment::line(pose, f64::from(number) * self.step(), gear));
            }
            here =
                Some(Segment::line(here, self.step(), gear)).filter(|&on| self.clears(on))?.end();
        }
        None
    }

    /// The quickest straight drive from `pose` to where it can circle, and its seconds.
    pub fn way_out(&self, pose: Pose) -> Option<(Segment, f64)> {
        let seconds = |run: Segment| (run, self.drive.seconds_over([run].into_iter(), [None; 2]));
        let ahead = self.run_out(pose, Gear::Forward, f64::INFINITY).map(seconds);
        let is_slow = ahead.is_none_or(|(_, seconds)| seconds > 2.0 * self.drive.shifting());
        let longest = ahead.map_or(f64::INFINITY, |(run, _)| run.length);
        let back =
            (self.drive.reverses && is_slow).then(|| self.run_out(pose, Gear::Reverse, longest));
        ahead.into_iter().chain(back.flatten().map(seconds)).min_by(|a, b| a.1.total_cmp(&b.1))
    }
}
