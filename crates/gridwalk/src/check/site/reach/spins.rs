//! Where a shaped machine that turns on the spot can have its tool on. `docs/internals/reach.md` has the
//! definition.

use geo::{Line, MultiPolygon};

use crate::check::site::Scene;
use crate::error::Result;
use crate::geometry::Vector;
use crate::plan::rules::{self, spins};

/// `places` are where it can turn round, and `counts` marks those that a route has been to.
pub(super) fn shaped_places(
    scene: &Scene<'_>,
    places: &MultiPolygon,
    mut counts: Vec<bool>,
) -> Result<MultiPolygon> {
    let mut passages = Vec::new();
    for [a, b] in spins::facing_pairs(&spins::tips(places)) {
        scene.walls.admit_effort()?;
        let is_open = |line| scene.has_room_along(line, scene.site.margin);
        if is_open(Line::new(a.at, b.at)) && is_open(Line::new(b.at, a.at)) {
            passages.push([a, b]);
        }
    }
    while let Some([a, b]) = passages.iter().find(|[a, b]| counts[a.area] != counts[b.area]) {
        (counts[a.area], counts[b.area]) = (true, true);
    }

    // In a smaller area, a tool off the centre goes round the middle and never over it.
    let is_roomy = |part| rules::is_roomy(part, scene.machine.tool.offset.norm());
    let counted = places.iter().zip(&counts).filter(|&(part, &counts)| counts && is_roomy(part));
    let mut reached: MultiPolygon = counted.map(|(part, _)| part.clone()).collect();
    let walls =
        spins::wall_strips(&reached, &scene.machine, scene.job.lap_side(), scene.site.margin);
    let passed = passages.iter().filter(|[a, _]| counts[a.area]);
    let passed =
        passed.flat_map(|[a, b]| spins::passage_strips(Line::new(a.at, b.at), &scene.machine));
    reached.0.extend(walls.into_iter().chain(passed));
    Ok(rules::united(reached.0))
}
