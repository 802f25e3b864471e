//! The tracks of a wide machine's laps and lanes, and the arcs that join them. Its transits keep to
//! these, as any other wheeling flattens the crop.

use geo::{Coord, Line};

use crate::cover::site::motion::steered::turning::TurningSpace;
use crate::cover::site::route::Course;
use crate::geometry::{EdgeIndex, Vector, distance_to, farthest, nearest_on, toward};
use crate::machine::Pose;
use crate::sorting::SortByNumber;

/// In radii: the distance between poses along a track.
const APART: f64 = 6.0;
/// Each pose is joined to this many after it, as two that lie very near may have no short curve.
const JOINED: usize = 3;
/// In radii: the step of the search for a lap beyond a lane's end, and how far back it begins.
const STEP: f64 = 0.25;
const BACK: f64 = 1.0;
/// In spacings: how far beyond the end it goes.
const FARTHEST: f64 = 6.0;

#[derive(Default)]
pub(crate) struct Tramlines {
    pub tracks: Vec<Line>,
    pub(super) poses: Vec<Pose>,
    /// Between nodes: twice the number of a pose, and one more for its flip.
    pub(super) edges: Vec<(usize, usize)>,
}

impl Tramlines {
    pub fn new(turning: &TurningSpace<'_>, laps: &[&Course], lanes: &[Course]) -> Self {
        let (radius, mut all) = (turning.radius, Self::default());
        // Each chord of a lap, with the lap's number and the metres along it.
        let mut chords = Vec::new();
        for (number, lap) in laps.iter().enumerate() {
            let mut along = 0.0;
            for step in &lap.0 {
                let count = step.segment.chords(turning.sag).count() as f64;
                for chord in step.segment.chords(turning.sag) {
                    chords.extend(step.kind.sweeps().then_some((chord, (number, along))));
                    along += step.segment.length / count;
                }
            }
        }
        all.tracks.extend(chords.iter().map(|&(chord, _)| chord));
        let index = EdgeIndex::new(chords.into_iter());
        let mut stations: Vec<Vec<_>> = laps
            .iter()
            .map(|lap| {
                lap.working_stations(APART * radius)
                    .map(|(along, pose)| (along, all.add(pose)))
                    .collect()
            })
            .collect();
        for lane in lanes {
            all.tracks.extend(lane.0.iter().flat_map(|step| step.segment.chords(turning.sag)));
            let poses = lane.stations(APART * radius).map(|(_, pose)| pose).chain([lane.end()]);
            let nodes: Vec<_> = poses.map(|pose| all.add(pose)).collect();
            all.chain(&nodes);
            let ends =
                [(lane.start().flipped(), nodes[0] ^ 1), (lane.end(), nodes[nodes.len() - 1])];
            for ((end, node), side) in
                ends.into_iter().flat_map(|end| [(end, radius), (end, -radius)])
            {
                let Some((metres, centre)) = arc_to_a_lap(turning, &index, end, side) else {
                    continue;
                };
                let Some((chord, (lap, along))) = index.nearest(centre) else { continue };
                let along = along + (nearest_on(chord, centre) - chord.start).norm();
                let Some(pose) = laps[lap].part(0.0, along).0.last().map(|it| it.segment.end())
                else {
                    continue;
                };
                let junction = all.add(pose);
                stations[lap].push((along, junction));
                let is_against = toward(pose.heading).cross(centre - pose.at) * side < 0.0;
                all.edges.push((node, junction ^ usize::from(is_against)));
                all.tracks.push(Line::new(end.at, end.ahead(metres).at));
            }
        }
        for mut stations in stations {
            stations.sort_rising(|it| it.0);
            let round = stations.iter().chain(stations.iter().take(JOINED));
            all.chain(&Vec::from_iter(round.map(|&(_, node)| node)));
        }
        all
    }

    /// Returns its node.
    fn add(&mut self, pose: Pose) -> usize {
        self.poses.push(pose);
        2 * (self.poses.len() - 1)
    }

    fn chain(&mut self, nodes: &[usize]) {
        for (number, &from) in nodes.iter().enumerate() {
            self.edges.extend(nodes[number + 1..].iter().take(JOINED).map(|&to| (from, to)));
        }
    }
}

/// The metres beyond a lane's `end` at which the turning circle to this `side` first touches a lap,
/// and its centre there.
fn arc_to_a_lap(
    turning: &TurningSpace<'_>,
    laps: &EdgeIndex<(usize, f64)>,
    end: Pose,
    side: f64,
) -> Option<(f64, Coord)> {
    let (radius, step) = (turning.radius, STEP * turning.radius);
    let centre = |metres: f64| end.ahead(metres).beside(side);
    let is_clear = |metres: f64| {
        laps.nearest(centre(metres)).is_some_and(|(it, _)| distance_to(it, centre(metres)) > radius)
    };
    let tries = (0..).map(|number| f64::from(number) * step - BACK * radius);
    let mut tries = tries.take_while(|&metres| metres < FARTHEST * turning.space.spacing());
    let last = tries.find(|&metres| is_clear(metres) && !is_clear(metres + step))?;
    let metres = last + farthest(step, |more| is_clear(last + more));
    Some((metres, centre(metres)))
}
