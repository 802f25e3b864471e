//! The work that a route drives straight over with the tool off, beyond where the machine can turn.
//! That it gets there proves the ground to be within reach.

use std::cell::LazyCell;

use geo::{Line, MultiPolygon};

use crate::check::site::edges::{Beyond, Edges};
use crate::check::site::scan::Strokes;
use crate::check::site::spans::Spans;
use crate::check::site::{SLACK, Scene};
use crate::error::Result;
use crate::geometry::{Vector, segments};
use crate::plan::SiteJob;
use crate::{LegKind, SiteRoute};

/// In tool widths. A shorter stretch is not worth switching the tool on for.
const SHORTEST: f64 = 2.0;
/// In metres: how far inside its bounds the tool has to be, so that rounding leaves it there.
const INSIDE: f64 = 4.0 * SLACK;

/// A part of one step of a transit.
pub(crate) struct UnsweptDrive {
    pub route: usize,
    pub leg: usize,
    /// The number in its leg of the point at which the step begins.
    pub step: usize,
    /// The way of the body, and of the tool's centre.
    pub line: Line,
    pub(super) track: Line,
}

/// A round machine that turns on the spot can work wherever it can drive. One with a work
/// radius drives where it cannot work.
pub(in crate::check::site) fn grows_with_the_route(job: &SiteJob) -> bool {
    job.has_later_rules()
        && !job.is_edges_only()
        && job.work_radius <= job.turn_radius
        && (job.turn_radius > 0.0 || job.machine().is_shaped())
}

/// In driving order. The tool could be on over each, and sweeps none of them from `places`.
pub(in crate::check::site) fn unswept_drives(
    scene: &Scene<'_>,
    routes: &[SiteRoute],
    places: &MultiPolygon,
    strokes: &Strokes,
) -> Result<Vec<UnsweptDrive>> {
    let mut drives = Vec::new();
    if !grows_with_the_route(scene.job) {
        return Ok(drives);
    }
    let (tool, stub) = (scene.machine.tool, scene.machine.shortest_step());
    let least = SHORTEST * tool.width() + 2.0 * stub;
    let (places, work) = (Edges::of(places), scene.work_edges.as_ref().unwrap_or(&scene.walls));
    let swept = LazyCell::new(|| Edges::new(strokes.tracks.iter().map(|it| it.axis).collect()));
    let unswept = |track: Line| {
        let whole = Spans::union([(0.0, track.delta().norm())].into_iter());
        let mut spans = places.beyond(track, &whole, scene.machine.sure_reach(), Beyond::Outside);
        if spans.length() < least {
            return Spans::default();
        }
        spans = work.beyond(track, &spans, INSIDE, Beyond::Inside);
        if let Some((limit, edges)) = &scene.tool_limit {
            spans = edges.beyond(track, &spans, limit.inset + INSIDE, Beyond::Inside);
        }
        spans.without(&Spans::union(swept.near(track, tool.reach())))
    };
    for (route, legs) in routes.iter().map(|route| &route.legs).enumerate() {
        for (leg, own) in legs.iter().enumerate() {
            if own.kind != LegKind::Transit || own.reverse {
                continue;
            }
            places.admit_effort()?;
            let points = scene.line(&own.points)?;
            for (step, line) in
                segments(&points).enumerate().filter(|it| it.1.delta().norm() > least)
            {
                let ahead = line.delta().unit();
                let shift = tool.offset.turned(ahead);
                let spans = unswept(Line::new(line.start + shift, line.end + shift));
                // The stubs keep the tool out of the turns, and leave each step its heading.
                for (from, to) in spans.iter().filter(|(from, to)| to - from > least) {
                    let [start, end] =
                        [from + stub, to - stub].map(|metres| line.start + ahead * metres);
                    let (line, track) =
                        (Line::new(start, end), Line::new(start + shift, end + shift));
                    drives.push(UnsweptDrive { route, leg, step, line, track });
                }
            }
        }
    }
    Ok(drives)
}
