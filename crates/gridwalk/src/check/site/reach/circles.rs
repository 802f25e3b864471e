//! Where a machine that steers can be with its tool on.
//!
//! A turning area is a connected set of centres of turning circles that fit. A machine on one of
//! its circles can drive to every other, so the places are the circles of the areas that count,
//! and with a reverse gear the straight runs along the walls that leave those circles.
//! `docs/internals/reach.md` has the definition.

use std::f64::consts::TAU;

use geo::buffer::{BufferStyle, LineJoin};
use geo::{
    BooleanOps, BoundingRect, Buffer, ConvexHull, Coord, CoordsIter, Intersects, Line, LinesIter,
    MultiPolygon, Orient, Polygon, Simplify, Vector2DOps, orient::Direction,
};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::{EXCESS, eroded};
use crate::SiteRoute;
use crate::check::site::edges::direction;
use crate::check::site::{Scene, route};
use crate::error::Result;
use crate::plan::rules;

/// The shortest wall that has runs along it, in tool widths.
const SHORTEST_WALL: f64 = 1.0;
/// The most runs beside one wall.
const MOST_RUNS: f64 = 32.0;
/// The corners of the polygon that stands for a circle.
const CIRCLE_CORNERS: u32 = 180;

/// The part of `places`, where a body that turns on the spot could be, that is within reach.
pub(super) fn steered_places(
    scene: &Scene<'_>,
    places: &MultiPolygon,
    starts: &[Coord],
    routes: &[SiteRoute],
) -> Result<MultiPolygon> {
    let (job, mut reached) = (scene.job, Vec::new());
    for region in places {
        let centres =
            eroded(&region.clone().into(), job.steering_radius() + scene.machine.footprint.sway())?;
        let mut areas = TurningAreas::new(centres, job.steering_radius());
        // A start belongs to the region that is nearest, as it may lie just outside all of them.
        let away =
            |region, start| geo::Distance::distance(&geo::Euclidean, &geo::Point(start), region);
        let is_here =
            |&&start: &&Coord| places.iter().all(|other| away(region, start) <= away(other, start));
        for &start in starts.iter().filter(is_here) {
            let home = rules::home_area(&areas.centres, job.steering_radius(), start);
            home.into_iter().for_each(|home| areas.counts[home] = true);
        }
        areas.count_those_worked(scene, routes)?;
        let needs_runs =
            !scene.machine.is_shaped() && (job.reverse || areas.counts.contains(&false));
        let runs = if needs_runs { runs(scene, region, &areas)? } else { Vec::new() };
        areas.count_those_joined(&runs, job.reverse);
        reached.extend(areas.circles());
        let leaves_a_circle = |run: &&Run| run.areas.iter().any(|&area| areas.counts[area]);
        let backed_out_of = runs.iter().filter(|_| job.reverse).filter(leaves_a_circle);
        reached.extend(backed_out_of.map(|run| rules::hairline(run.beside_wall)));
    }
    Ok(rules::united(reached))
}

struct TurningAreas {
    centres: MultiPolygon,
    radius: f64,
    is_roomy: Vec<bool>,
    counts: Vec<bool>,
    boxes: RTree<GeomWithData<Rectangle<[f64; 2]>, usize>>,
}

impl TurningAreas {
    fn new(centres: MultiPolygon, radius: f64) -> Self {
        let boxes = centres.iter().enumerate().filter_map(|(number, area)| {
            let around = area.bounding_rect()?;
            let corners = Rectangle::from_corners(around.min().into(), around.max().into());
            Some(GeomWithData::new(corners, number))
        });
        Self {
            boxes: RTree::bulk_load(boxes.collect()),
            is_roomy: centres.iter().map(|area| rules::is_roomy(area, radius)).collect(),
            counts: vec![false; centres.0.len()],
            centres,
            radius,
        }
    }

    /// Those `wanted` areas that have a circle to which `line` is a tangent.
    fn touched(&self, line: Line, wanted: impl Fn(usize) -> bool) -> Vec<usize> {
        let mut found = Vec::new();
        for side in [self.radius, -self.radius] {
            let aside = direction(line).left() * side;
            let centres = Line::new(line.start + aside, line.end + aside);
            let around = AABB::from_corners(centres.start.into(), centres.end.into());
            let near = self.boxes.locate_in_envelope_intersecting(around).map(|area| area.data);
            found.extend(
                near.filter(|&area| wanted(area) && self.centres.0[area].intersects(&centres)),
            );
        }
        found
    }

    /// A plan that is short of trips need not get everywhere, so it proves nothing by staying away.
    fn count_those_worked(&mut self, scene: &Scene<'_>, routes: &[SiteRoute]) -> Result<()> {
        if scene.job.trips.is_some() {
            self.counts.iter_mut().zip(&self.is_roomy).for_each(|(counts, roomy)| *counts |= roomy);
        }
        let is_open = |areas: &Self, area: usize| areas.is_roomy[area] && !areas.counts[area];
        let legs = routes.iter().flat_map(|route| &route.legs).filter(|leg| leg.kind.is_working());
        for leg in legs {
            if !(0..self.counts.len()).any(|area| is_open(self, area)) {
                break;
            }
            for step in route::steps(&scene.line(&leg.points)?) {
                for area in self.touched(step, |area| is_open(self, area)) {
                    self.counts[area] = true;
                }
            }
        }
        Ok(())
    }

    /// Without a reverse gear the way back along a run needs room to turn round at both ends.
    fn count_those_joined(&mut self, runs: &[Run], reverses: bool) {
        let mut grew = true;
        while std::mem::take(&mut grew) {
            for run in runs {
                let ends = || run.areas.iter().filter(|&&area| reverses || self.is_roomy[area]);
                if ends().any(|&area| self.counts[area]) {
                    for &area in ends() {
                        grew |= !std::mem::replace(&mut self.counts[area], true);
                    }
                }
            }
        }
    }

    /// The points on the circles of the areas that count.
    fn circles(&self) -> Vec<Polygon> {
        let chord = 2.0 * (1.0 - EXCESS / (self.radius + EXCESS)).acos();
        let circles_of = |number: usize| {
            let area = &self.centres.0[number];
            let style = BufferStyle::new(self.radius).line_join(LineJoin::Round(chord));
            let discs = area.buffer_with_style(style);
            if self.is_roomy[number] { discs } else { discs.difference(&self.inside_all(area)) }
        };
        (0..self.counts.len()).filter(|&area| self.counts[area]).flat_map(circles_of).collect()
    }

    /// The ground that every circle of an area goes round, and so none goes over.
    fn inside_all(&self, area: &Polygon) -> MultiPolygon {
        let step = TAU / f64::from(CIRCLE_CORNERS);
        let outer = self.radius / (step / 2.0).cos();
        let disc = |centre: Coord| {
            let corner = |number: u32| {
                let (y, x) = (f64::from(number) * step).sin_cos();
                centre + Coord { x, y } * outer
            };
            MultiPolygon::from(Polygon::new((0..CIRCLE_CORNERS).map(corner).collect(), Vec::new()))
        };
        let hull = area.convex_hull();
        let discs = hull.coords_iter().map(disc);
        discs.reduce(|common, disc| common.intersection(&disc)).unwrap_or(MultiPolygon::empty())
    }
}

/// A straight drive parallel to a wall, as far as it goes either way.
struct Run {
    /// Its part beside that wall.
    beside_wall: Line,
    /// Those that have a circle to which it is a tangent.
    areas: Vec<usize>,
}

/// Beside each straight wall of a region, up to a turning radius from it.
fn runs(scene: &Scene<'_>, region: &Polygon, areas: &TurningAreas) -> Result<Vec<Run>> {
    let (job, margin) = (scene.job, scene.site.margin);
    let Some(around) = region.bounding_rect() else { return Ok(Vec::new()) };
    let across = around.width().hypot(around.height());
    let apart = scene.machine.tool.reach().max(job.steering_radius() / MOST_RUNS);
    let outline = region.simplify(margin).orient(Direction::Default);
    let is_long = |wall: &Line| wall.delta().magnitude() >= SHORTEST_WALL * job.tool_width;
    let mut runs = Vec::new();
    for wall in outline.lines_iter().filter(is_long) {
        scene.walls.admit_effort()?;
        let (along, half) = (direction(wall), wall.delta().magnitude() / 2.0);
        for number in 0..=(job.steering_radius() / apart) as u32 {
            let aside = along.left() * (margin + f64::from(number) * apart);
            let middle = (wall.start + wall.end) / 2.0 + aside;
            let free = |way: Coord| {
                let ray = Line::new(middle, middle + way * across);
                scene
                    .walls
                    .first_near(ray, scene.roomy())
                    .map_or(0.0, |at| (at - middle).magnitude())
            };
            let (behind, ahead) = (free(-along), free(along));
            if behind + ahead == 0.0 || !scene.walls.enclose(middle) {
                break;
            }
            let stretch = |most: f64| {
                Line::new(middle - along * behind.min(most), middle + along * ahead.min(most))
            };
            let areas = areas.touched(stretch(across), |_| true);
            runs.push(Run { beside_wall: stretch(half), areas });
        }
    }
    Ok(runs)
}
