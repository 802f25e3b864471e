//! Judges where the tool is while it works: its centre on the work ground, and all of it within its
//! overhang of the free ground.

use geo::{Coord, Distance, Euclidean, Line, Vector2DOps};

use super::edges::Edges;
use super::route::{Verdict, steps};
use super::{SLACK, Scene};
use crate::error::Result;
use crate::machine::Tool;

/// On a working leg through `points`, with the turn from a working leg `before`.
pub(super) fn judge(
    scene: &Scene<'_>,
    before: Option<&[Coord]>,
    points: &[Coord],
) -> Result<Verdict> {
    if scene.work_edges.is_none() && scene.tool_limit.is_none() {
        return Ok(Ok(()));
    }
    let tool = scene.machine.tool;
    let before = before.filter(|_| !tool.is_plain()).unwrap_or_default();
    let last_step = before.iter().rfind(|&&at| (at - points[0]).magnitude() > SLACK);
    let points: Vec<_> = last_step.into_iter().chain(points).copied().collect();
    let track = if tool.is_plain() { steps(&points).collect() } else { tool.track(&points) };
    if let Some(edges) = &scene.work_edges {
        for &step in &track {
            edges.admit_effort()?;
            if let Some(point) = edges.stray(step, SLACK) {
                return Ok(Err(format!(
                    "runs the tool at {}, outside the work ground; make that stretch a transit",
                    scene.position(point)
                )));
            }
        }
    }
    let Some((limit, edges)) = &scene.tool_limit else { return Ok(Ok(())) };
    edges.admit_effort()?;
    let inset = limit.inset - SLACK;
    let outside = track.first().map(|step| step.start).filter(|&at| !edges.enclose(at));
    let near = || track.iter().find_map(|&step| edges.first_near(step, inset));
    let fault = match tool.is_bar {
        true => outside.or_else(|| near().and_then(|_| bar_meets(scene, edges, inset, &points))),
        false => outside.or_else(near),
    };
    Ok(fault.map_or(Ok(()), |point| {
        Err(format!(
            "works forbidden ground round {}, beyond the tool's overhang of {} m; make that stretch a transit",
            scene.position(point),
            scene.job.overhang.unwrap_or_default()
        ))
    }))
}

/// Where a bar that reaches `inset` metres to each side meets an edge.
fn bar_meets(scene: &Scene<'_>, edges: &Edges, inset: f64, points: &[Coord]) -> Option<Coord> {
    let bar = Tool::new(2.0 * inset, 0.0, scene.job.tool_offset, scene.job.tool_shape);
    bar.bar_swaths(points).into_iter().find_map(|swath| {
        let ([a, b, c, d], ground) = (swath.0, swath.polygon());
        let middle = Line::new((a + b) / 2.0, (c + d) / 2.0);
        let mut near = edges.near_edges(middle, inset + SLACK);
        near.any(|(edge, _)| Euclidean.distance(&edge, &ground) == 0.0).then_some(middle.start)
    })
}
