//! Cuts paths into strips, which can then be driven in any order and either way.

use super::geometry::Vector;
use super::path::{Pace, Path, Role};
use super::terrain::Region;

/// How finely to cut, in seconds of driving.
#[derive(Clone, Copy)]
pub(super) struct Grain {
    /// A strip ends at the first corner past this.
    pub shortest: f64,
    /// A stretch of a lap, or of a lane, is cut into parts no longer than this.
    pub longest_lap: f64,
    pub longest_lane: f64,
    /// Whether one strip may hold stretches of different roles.
    pub mixed: bool,
}

impl Grain {
    /// Whole lanes, and laps in parts that let a route leave them for the lanes of a room.
    pub fn of(region: &Region<'_>) -> Self {
        let (spacing, per_metre) = (region.terrain.spacing(), region.terrain.pace.per_metre);
        Self {
            shortest: 1.5 * spacing * per_metre,
            longest_lap: (6.0 * spacing).max(region.area.sqrt() / 30.0) * per_metre,
            longest_lane: f64::INFINITY,
            mixed: false,
        }
    }
}

/// The sweeping parts of `path`, in its order and direction.
pub(super) fn strips(path: &Path, pace: Pace, grain: Grain) -> Vec<Path> {
    let mut strips: Vec<Path> = Vec::new();
    let (mut seconds, mut before) = (0.0, Role::Transit);
    for (line, role) in path.stretches() {
        let driving = line.delta().norm() * pace.per_metre;
        let longest = if role == Role::Lap { grain.longest_lap } else { grain.longest_lane };
        let parts = (driving / longest).ceil().max(1.0) as usize;
        let at = |part: usize| match part == parts {
            true => line.end,
            false => line.start + line.delta() * (part as f64 / parts as f64),
        };
        for part in (0..parts).filter(|_| role.sweeps()) {
            let goes_on =
                before.sweeps() && (grain.mixed || (before, role) == (Role::Lap, Role::Lap));
            match strips.last_mut() {
                Some(strip) if goes_on && part == 0 && seconds < grain.shortest => {
                    strip.push(at(part + 1), role);
                }
                _ => {
                    strips.push(Path::through(vec![at(part), at(part + 1)], role));
                    seconds = 0.0;
                }
            }
            seconds += driving / parts as f64;
        }
        before = role;
    }
    strips
}
