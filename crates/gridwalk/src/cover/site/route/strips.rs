//! Cuts paths into strips, which can then be driven in any order and either way.

use geo::{Coord, Line};

use super::kind::StretchKind;
use super::polyline::Polyline;
use crate::cover::site::space::Region;
use crate::geometry::{Vector, nearest_on};
use crate::machine::Drive;

/// In lane spacings: the shortest strip, and the longest part of a lap.
const SHORTEST: f64 = 1.5;
const LAP_PART: f64 = 6.0;
/// On large ground, about this many parts of a lap make one side.
const LAP_PARTS: f64 = 30.0;
/// In lane spacings: a lane this near to a terminal is cut there.
const BESIDE: f64 = 3.0;

/// How finely to cut, in seconds of driving.
#[derive(Clone, Copy)]
pub(crate) struct StripSize {
    /// A strip ends at the first corner past this.
    pub shortest: f64,
    /// A stretch of a lap, or of a lane, is cut into parts no longer than this.
    pub longest_lap: f64,
    pub longest_lane: f64,
    /// Whether one strip may hold stretches of different kinds.
    pub mixed: bool,
}

impl StripSize {
    /// Whole lanes, and laps in parts that let a route leave them for the lanes of a room.
    pub fn of(region: &Region<'_>) -> Self {
        let (spacing, drive) = (region.space.spacing(), region.space.machine.drive);
        Self {
            shortest: drive.driving(SHORTEST * spacing),
            longest_lap: drive.driving((LAP_PART * spacing).max(region.area.sqrt() / LAP_PARTS)),
            longest_lane: f64::INFINITY,
            mixed: false,
        }
    }
}

/// The sweeping parts of `path`, in its order and direction.
pub(crate) fn strips(path: &Polyline, drive: Drive, size: StripSize) -> Vec<Polyline> {
    let mut strips: Vec<Polyline> = Vec::new();
    let (mut seconds, mut before) = (0.0, StretchKind::Transit);
    for (line, kind) in path.stretches() {
        let driving = drive.driving(line.delta().norm());
        let longest = if kind == StretchKind::Lap { size.longest_lap } else { size.longest_lane };
        let parts = (driving / longest).ceil().max(1.0) as usize;
        let at = |part: usize| match part == parts {
            true => line.end,
            false => line.start + line.delta() * (part as f64 / parts as f64),
        };
        for part in (0..parts).filter(|_| kind.sweeps()) {
            let goes_on = before.sweeps()
                && (size.mixed || (before, kind) == (StretchKind::Lap, StretchKind::Lap));
            match strips.last_mut() {
                Some(strip) if goes_on && part == 0 && seconds < size.shortest => {
                    strip.push(at(part + 1), kind);
                }
                _ => {
                    strips.push(Polyline::through(vec![at(part), at(part + 1)], kind));
                    seconds = 0.0;
                }
            }
            seconds += driving / parts as f64;
        }
        before = kind;
    }
    strips
}

/// Cuts the lanes that pass by a `terminal`, so that a route can begin or end along one.
pub(crate) fn cut_beside(
    strips: Vec<Polyline>,
    terminal: Coord,
    region: &Region<'_>,
) -> Vec<Polyline> {
    let spacing = region.space.spacing();
    let cut = |strip: Polyline| {
        let (start, end) = (strip.points[0], strip.end());
        let cut = nearest_on(Line::new(start, end), terminal);
        let is_cut = strip.kinds == [StretchKind::Lane]
            && (cut - terminal).norm() < BESIDE * spacing
            && (cut - start).norm().min((end - cut).norm()) > spacing;
        let half = |points: [Coord; 2]| Polyline::through(points.to_vec(), StretchKind::Lane);
        if is_cut { vec![half([start, cut]), half([cut, end])] } else { vec![strip] }
    };
    strips.into_iter().flat_map(cut).collect()
}
