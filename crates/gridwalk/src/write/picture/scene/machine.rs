//! The band that a tool sweeps, and a shaped machine at its true size where each robot sets off.

use std::f64::consts::TAU;

use geo::{BooleanOps, Coord, MultiPolygon, Polygon};

use super::{Colour, Pen, Scene, Shape, Size, palette};
use crate::ToolShape;
use crate::geometry::{Swath, rings, toward};
use crate::machine::{Pose, Segment, Tool};

/// The corners of the polygon that stands for a disc.
const DISC_CORNERS: u32 = 32;
const SWATHS_AT_ONCE: usize = 32;

/// A tool as a picture shows it: at its whole width, with no overlap.
#[derive(Clone, Copy, Debug)]
pub(in crate::write) struct DrawnTool {
    pub width: f64,
    /// Its centre, x ahead and y to the left.
    pub offset: Coord,
    pub is_bar: bool,
}

/// What a tool sweeps on `lines` of a scene.
pub(super) fn band(lines: Vec<Vec<Coord>>, tool: DrawnTool, colour: Colour) -> Shape {
    let DrawnTool { width, offset, is_bar } = tool;
    let shape = if is_bar { ToolShape::Bar } else { ToolShape::Round };
    let tool = Tool::new(width, 0.0, mirrored(offset).into(), shape);
    if is_bar {
        let swaths = lines.iter().flat_map(|line| tool.bar_swaths(line));
        let swept = merged(&swaths.map(|swath| Swath::polygon(&swath)).collect::<Vec<_>>());
        return Shape::Area { rings: rings(&swept).map(|ring| ring.0.clone()).collect(), colour };
    }
    let centres = |line: Vec<Coord>| match tool.track(&line) {
        track if tool.is_plain() || track.is_empty() => line,
        track => std::iter::once(track[0].start).chain(track.iter().map(|step| step.end)).collect(),
    };
    let pen = Pen::solid(colour, Size::true_to_scale(width));
    Shape::Lines { lines: lines.into_iter().map(centres).collect(), pen }
}

/// The swaths of a turn all cross each other, so they are merged half by half. The halves share one,
/// which leaves no seam.
fn merged(swaths: &[Polygon]) -> MultiPolygon {
    if swaths.len() <= SWATHS_AT_ONCE {
        return geo::unary_union(swaths);
    }
    let middle = swaths.len() / 2;
    merged(&swaths[..=middle]).union(&merged(&swaths[middle..]))
}

pub(super) fn draw(scene: &mut Scene) {
    let first_steps = scene.routes.iter().filter(|route| route.trip.number == 1);
    let poses: Vec<_> = first_steps
        .filter_map(|route| {
            let (from, to) = route.stretches().next()?;
            let mut pose = Segment::along(geo::Line::new(from.at, to.at), to.gear).from;
            let given = scene.facings.get(route.trip.robot).copied().flatten();
            pose.heading = given.unwrap_or(pose.heading);
            Some(pose)
        })
        .collect();
    let disc = |centre: Coord, radius: f64| -> Vec<Coord> {
        let corner =
            |number| centre + toward(TAU * f64::from(number) / f64::from(DISC_CORNERS)) * radius;
        (0..=DISC_CORNERS).map(corner).collect()
    };
    let (centre, half) = (scene.tool.offset, Coord { x: 0.0, y: scene.tool.width / 2.0 });
    let tool =
        if scene.tool.is_bar { vec![centre - half, centre + half] } else { disc(centre, half.y) };
    let body = if scene.outline.is_empty() {
        disc(Coord::zero(), scene.body_radius)
    } else {
        scene.outline.clone()
    };
    let placed = |line: &[Coord]| -> Vec<Vec<Coord>> {
        let at = |pose: &Pose| line.iter().map(|&point| pose.place(mirrored(point))).collect();
        poses.iter().map(at).collect()
    };
    scene.backdrop(Shape::Area { rings: placed(&body), colour: palette::PAPER });
    for (label, line, colour, pixels) in
        [("body", &body, palette::INK, 2.0), ("tool", &tool, palette::TOOL, 3.0)]
    {
        scene.layer(
            label,
            Shape::Lines { lines: placed(line), pen: Pen::solid(colour, Size::pixels(pixels)) },
        );
    }
}

/// A scene's y runs down, so the machine's left and right change places.
fn mirrored(point: Coord) -> Coord {
    Coord { y: -point.y, ..point }
}

#[cfg(test)]
mod tests {
    use geo::Area;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::search::Rng;

    #[test]
    fn swaths_that_are_merged_by_halves_cover_the_same_ground() {
        let (mut rng, tool) =
            (Rng::seed_from_u64(0), Tool::new(3.0, 0.0, [-2.0, 0.0], ToolShape::Bar));
        for _ in 0..5 {
            let points = [(); 5].map(|()| [(); 2].map(|()| rng.random_range(0.0..30.0)).into());
            let swaths: Vec<_> = tool.bar_swaths(&points).iter().map(Swath::polygon).collect();
            assert!(swaths.len() > SWATHS_AT_ONCE);
            let differs = merged(&swaths).xor(&geo::unary_union(&swaths));
            assert!(differs.unsigned_area() < 1e-3, "{points:?}");
        }
    }
}
