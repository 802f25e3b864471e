//! From the fixes of tracks to the steps that a robot has driven on a site. O(fixes).

use geo::{Coord, Line};

use crate::error::{Error, Result};
use crate::geometry::{Clearance, Vector};
use crate::plan::SiteJob;
use crate::track::{Arrival, is_jump};
use crate::warning::{WarningKind, Warnings};
use crate::{Position, Site, Track};

/// In tool widths. A robot that has moved less may be standing, while its position jitters.
const SHORTEST: f64 = 0.15;
/// The share of a track's fixes that have to lie on the map's free ground.
const ON_THE_MAP: f64 = 0.5;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    /// Where it ends, in the site's metres.
    pub at: Coord,
    pub arrival: Arrival,
    /// 0 where the way is unknown.
    pub metres: f64,
    /// 0 where the time is.
    pub seconds: f64,
}

pub(super) struct Steps {
    pub all: Vec<Step>,
    /// Whether every track has times.
    pub is_timed: bool,
}

impl Steps {
    pub fn of(
        site: &Site,
        job: &SiteJob,
        tracks: &[Track],
        warnings: &mut Warnings,
    ) -> Result<Self> {
        if tracks.is_empty() {
            return Err(Error::bad_input("there is no track; give the log of a drive"));
        }
        let walls = Clearance::new(&site.free, 0.0);
        let (mut all, mut jumps) = (Vec::<Step>::new(), Vec::new());
        for (number, track) in (1..).zip(tracks) {
            let name =
                if tracks.len() > 1 { format!("track {number}") } else { "the track".into() };
            let places = places(site, track, &walls)
                .map_err(|fault| Error::bad_input(format!("{name} {fault}")))?;
            let (mut seconds, mut clock) = (0.0, None::<f64>);
            for (index, (fix, &at)) in track.fixes.iter().zip(&places).enumerate() {
                // A clock that goes back has begun another trip.
                seconds += fix.time.zip(clock).map_or(0.0, |(now, then)| (now - then).max(0.0));
                clock = fix.time.or(clock);
                let from = all.last().filter(|_| fix.arrival != Arrival::Unknown);
                let mut way = from.map(|from| Line::new(from.at, at));
                if way.take_if(|way| is_jump(*way, job.tool_width, || &walls)).is_some() {
                    jumps.push(site.frame.to_position(places[index - 1]));
                }
                let metres = way.map_or(0.0, |way| way.delta().norm());
                let goes_on =
                    track.fixes.get(index + 1).is_some_and(|next| next.arrival == fix.arrival);
                if way.is_none() || metres >= SHORTEST * job.tool_width || !goes_on {
                    let arrival = way.map_or(Arrival::Unknown, |_| fix.arrival);
                    all.push(Step { at, arrival, metres, seconds: std::mem::take(&mut seconds) });
                }
            }
        }
        if let Some(first) = jumps.first() {
            let message = format!(
                "the track jumps through a wall or an obstacle at {first}; such gaps ({} in all) do not count as driven",
                jumps.len()
            );
            warnings.add(WarningKind::Assumed, message);
        }
        let has_times = |track: &Track| track.fixes.iter().any(|fix| fix.time.is_some());
        Ok(Self { all, is_timed: tracks.iter().all(has_times) })
    }
}

/// The fixes in the site's metres, or what is wrong with the track.
fn places(
    site: &Site,
    track: &Track,
    ground: &Clearance,
) -> std::result::Result<Vec<Coord>, String> {
    if track.units.is_some_and(|units| units != site.frame.units()) {
        return Err("is in other units than the map; give the log of a drive on this map".into());
    }
    let position = |[x, y]: [f64; 2]| Position(x, y);
    let places: Vec<_> =
        track.fixes.iter().map(|fix| site.frame.to_metres(position(fix.at))).collect();
    let on_the_map = places.iter().filter(|&&at| ground.contain(at)).count();
    if (on_the_map as f64) < ON_THE_MAP * places.len() as f64
        || !places.iter().all(|at| at.x.is_finite())
    {
        return Err(format!(
            "lies off the map: {on_the_map} of its {} positions are on free ground, and the last is {}; check its frame and the order of its columns",
            places.len(),
            position(track.last)
        ));
    }
    Ok(places)
}
