//! Chooses the poses through which transits are searched for: along the edges, down the middle of
//! passages too narrow to turn in, and on a lattice over the open ground.

use std::collections::HashSet;
use std::f64::consts::{FRAC_PI_2, FRAC_PI_6, PI};

use geo::{Area, Coord, CoordsIter, Line, LineString};

use super::tramlines::Tramlines;
use crate::cover::site::motion::steered::turning::TurningSpace;
use crate::geometry::{
    Axes, EdgeIndex, Vector, edges, nearest_on, perimeter, reverse, rings, turn,
};
use crate::machine::{Gear, Pose};
use crate::sorting::SortByNumber;

/// In radii: the distance between poses along an edge.
const APART: f64 = 1.5;
/// Long edges get about this many poses in all, further apart.
const USUAL_COUNT: f64 = 300.0;
/// In radii: the most that this may put between two.
const FARTHEST_APART: f64 = 20.0;
/// A pose also follows each bend of this angle.
const BEND: f64 = FRAC_PI_6;
/// The points of the lattice on plain ground.
const LATTICE_POINTS: f64 = 120.0;
/// Cluttered ground gets one more for each this many poses along its edges.
const EDGE_POSES_A_POINT: f64 = 8.0;
/// In radii: between the poses in a passage, and the longest way from one to the open ground.
const APART_IN_PASSAGES: f64 = 0.75;
const LONGEST_RUN_OUT: f64 = 3.0;
/// Two walls make a passage where their directions from its middle have this cosine or less.
const OPPOSITE: f64 = -0.85;
/// The most steps in which the circle between two walls is found.
const SHRINKINGS: usize = 8;

/// Each can be driven through either way.
#[derive(Default)]
pub(super) struct Poses {
    /// Those of the lattice come last.
    pub all: Vec<Pose>,
    /// The poses on the edge of a turning area's circles, with its number. Their left circles fit.
    pub anchors: Vec<(usize, usize)>,
    /// The nodes of anchors that follow each other round an area, and of poses on one track.
    pub successors: Vec<(usize, usize)>,
    pub first_of_lattice: usize,
    pub lattice_spacing: f64,
}

impl Poses {
    /// The lattice runs through `lane`, with whole numbers of `pitch` between its rows.
    pub fn new(
        turning: &TurningSpace<'_>,
        clearance: f64,
        lane: Pose,
        pitch: f64,
        tramlines: &Tramlines,
    ) -> Self {
        let unit = turning.radius.max(turning.space.spacing() / 2.0);
        let apart =
            (perimeter(&turning.centres) / USUAL_COUNT).clamp(APART * unit, FARTHEST_APART * unit);
        let mut poses = Self::default();
        for (area, centres) in turning.centres.iter().enumerate() {
            for ring in rings(&centres.clone().into()) {
                poses.add_round(turning, area, &along(ring, apart), clearance);
            }
        }
        poses.all.extend(in_passages(turning));
        let first = 2 * poses.all.len();
        poses.successors.extend(tramlines.edges.iter().map(|&(a, b)| (first + a, first + b)));
        poses.all.extend(&tramlines.poses);
        poses.first_of_lattice = poses.all.len();

        let points = LATTICE_POINTS + poses.all.len() as f64 / EDGE_POSES_A_POINT;
        let even = (turning.centres.unsigned_area() / points).sqrt().max(2.0 * unit);
        poses.lattice_spacing = (even / pitch).ceil() * pitch;
        let axes = Axes::around(turning.centres.coords_iter(), lane.heading, 0.0)
            .with_unit(poses.lattice_spacing);
        let first_row = axes.local(lane.at).y.rem_euclid(1.0);
        for row in (0..=axes.size.y as u32).filter(|_| turning.has_room_to_turn()) {
            for column in 0..=axes.size.x as u32 {
                let at = axes.world(
                    f64::from(column) + axes.size.x.fract() / 2.0,
                    f64::from(row) + first_row,
                );
                if turning.is_centre(at) {
                    let headings = [lane.heading, lane.heading + FRAC_PI_2];
                    poses.all.extend(headings.map(|heading| Pose { at, heading }));
                }
            }
        }
        poses
    }

    /// `centres` go round an area. Each gives a pose by the wall, one where there is room to swing
    /// round a corner, and one that keeps the transits' clearance.
    fn add_round(
        &mut self,
        turning: &TurningSpace<'_>,
        area: usize,
        centres: &[Pose],
        clearance: f64,
    ) {
        let mut anchors = Vec::new();
        for &centre in centres {
            let aside = |metres: f64| Pose { at: centre.beside(metres), ..centre };
            if turning.holds(aside(-turning.radius)) {
                anchors.push(self.all.len());
                self.all.push(aside(-turning.radius));
            }
            let wide = (clearance > 0.0).then(|| aside(clearance - turning.radius));
            self.all.extend(wide.into_iter().chain([centre]).filter(|&pose| turning.holds(pose)));
        }
        let nodes = anchors.iter().map(|pose| 2 * pose);
        self.successors.extend(nodes.clone().zip(nodes.cycle().skip(1)));
        self.anchors.extend(anchors.into_iter().map(|pose| (pose, area)));
    }
}

/// Poses on a ring that face along it, with one on either side of each sharp corner.
fn along(ring: &LineString, apart: f64) -> Vec<Pose> {
    let (mut poses, mut since) = (Vec::<Pose>::new(), 0.0);
    let mut lines = ring.lines().filter(|line| line.start != line.end).peekable();
    while let Some(line) = lines.next() {
        let (heading, length) = (line.delta().heading(), line.delta().norm());
        let start = Pose { at: line.start, heading };
        if poses.last().is_none_or(|last| turn(last.heading, heading) > BEND) {
            poses.push(start);
            since = 0.0;
        }
        since += length;
        while since > apart {
            since -= apart;
            poses.push(start.ahead(length - since));
        }
        let is_corner =
            lines.peek().is_none_or(|next| turn(next.delta().heading(), heading) > BEND);
        if is_corner && since > apart / 4.0 {
            poses.push(start.ahead(length));
        }
    }
    poses
}

/// Midway between facing walls, the narrowest places first; and where those lead into the open.
fn in_passages(turning: &TurningSpace<'_>) -> Vec<Pose> {
    let outline = EdgeIndex::of(&turning.places);
    let apart = APART_IN_PASSAGES * turning.radius.max(turning.space.spacing());
    let mut middles = Vec::new();
    for edge in edges(&turning.places) {
        let count = (edge.delta().norm() / apart).ceil();
        for number in 0..count as u32 {
            let at = edge.start + edge.delta() * ((f64::from(number) + 0.5) / count);
            middles.extend(middle_of_passage(&outline, at, edge, turning));
        }
    }
    middles.sort_rising(|it| it.0);
    let mut taken = HashSet::new();
    let mut is_new = |pose: &Pose| {
        let square = [pose.at.x, pose.at.y].map(|metres| (metres / apart).floor() as i64);
        taken.insert((square, (pose.heading.rem_euclid(PI) / BEND).round() as u8 % 6))
    };
    let mut poses: Vec<_> = middles.into_iter().map(|(_, pose)| pose).filter(&mut is_new).collect();
    let both_ways =
        poses.iter().flat_map(|&pose| [pose, Pose { heading: reverse(pose.heading), ..pose }]);
    let longest = LONGEST_RUN_OUT * turning.radius;
    let runs = both_ways.filter_map(|pose| turning.run_out(pose, Gear::Forward, longest));
    let mouths: Vec<_> = runs.map(|run| run.end()).filter(is_new).collect();
    poses.extend(mouths);
    poses
}

/// The half width and the middle of the passage beside a point of an edge, if it is one. A turning
/// circle that touches there shrinks until it only touches another edge.
fn middle_of_passage(
    outline: &EdgeIndex,
    at: Coord,
    edge: Line,
    turning: &TurningSpace<'_>,
) -> Option<(f64, Pose)> {
    let inwards = edge.delta().unit().left();
    let (mut half, mut across) = (turning.radius + turning.space.machine.footprint.sway(), None);
    for _ in 0..SHRINKINGS {
        let centre = at + inwards * half;
        let nearest = nearest_on(outline.nearest(centre)?.0, centre);
        if (nearest - centre).norm() > half - turning.sag {
            break;
        }
        let chord = nearest - at;
        (half, across) = (chord.dot(chord) / (2.0 * chord.dot(inwards)), Some(chord));
    }
    let (across, middle) = (across?, at + inwards * half);
    let faces = (across - inwards * half).unit().dot(-inwards) <= OPPOSITE;
    let pose = Pose { at: middle, heading: across.left().heading() };
    (faces && turning.holds(pose)).then_some((half, pose))
}
