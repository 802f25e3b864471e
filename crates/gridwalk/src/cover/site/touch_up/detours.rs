//! Finds the ground that strips leave, as exact polygons, and reaches for it from the nearest strip.
//!
//! Every point of the target is within reach of a place where the tool may be on, and each patch
//! passes through such places. So each round sweeps a part of every piece that it takes up.

use std::collections::HashSet;

use geo::{Area, BooleanOps, BoundingRect, Coord, CoordsIter, Line, MultiPolygon, Polygon};

use super::patch::{SHORTEST, patch};
use crate::cover::site::links::straight::Router;
use crate::cover::site::region_job::RegionJob;
use crate::cover::site::route::{Polyline, Stop, StretchKind};
use crate::cover::site::space::{ROUNDING, Region};
use crate::geometry::{Clearance, EdgeIndex, Vector, distance_to, nearest_on, offset, swath};
use crate::machine::Tool;
use crate::plan::rules::SLACK;
use crate::sorting::SortByNumber;

/// In metres: how far a swath is widened so that two that touch leave no crack, and how true its arcs are.
const CRACK: f64 = 3.0 * ROUNDING;
const SAG: f64 = SLACK / 4.0;
/// With more lines than this, arcs get coarser to bound the memory.
const MANY_LINES: f64 = 20_000.0;
/// Ground counts as far from the tool past this share of its width, or the second in a survey. It
/// is tested at points the third share apart.
const FAR: f64 = 0.9;
const OUT_OF_SIGHT: f64 = 0.5;
const FAR_STEP: f64 = 0.1;
/// In lane spacings: how much further a patch may go to leave its strip at a corner.
const CORNER_DETOUR: f64 = 1.5;
/// The share of what the aim allows that may stay missed, and the same for a tidy route, which
/// leaves nothing for the sake of time.
const LEAVES: f64 = 0.9;
const TIDY_LEAVES: f64 = 0.5;

/// Adds patches to `strips` until they keep to the job's aim. If there is no strip, it adds one.
pub(crate) fn add_detours(
    job: &RegionJob<'_>,
    region: &Region<'_>,
    strips: &mut Vec<Polyline>,
    router: &Router<'_>,
) {
    let (tool, done, aim) = (region.space.machine.tool, job.done, job.rules.aim);
    let allowance = if aim.share > aim.checked_share { TIDY_LEAVES } else { LEAVES }
        * (1.0 - aim.share)
        * region.area;
    // The audit of a route in free order has seen to that.
    let may_leave_far_ground = !job.rules.has_free_order || aim.is_complete;
    let far = tool.width() * if aim.is_complete { OUT_OF_SIGHT } else { FAR };
    let without = |ground: MultiPolygon, lines: &[Line], reach: f64| {
        let sag = SAG * (lines.len() as f64 / MANY_LINES).max(1.0).powi(2);
        ground.difference(&swath(lines, reach + CRACK, sag))
    };
    let mut left = done
        .iter()
        .fold(region.target.clone(), |left, done| without(left, &done.lines, done.reach));
    let mut lines: Vec<_> = strips.iter().flat_map(Polyline::swept).collect();
    let edge_band = aim.open_ground.then(|| Clearance::new(&region.space.work, tool.width()));
    let earlier = EdgeIndex::new(done.iter().flat_map(|done| &done.lines).map(|&line| (line, ())));
    let mut tried = HashSet::new();
    loop {
        left = without(left, &std::mem::take(&mut lines), tool.reach());
        let route = swept_stretches(strips);
        let distance = |point: Coord| {
            let (new, old) =
                (route.nearest(point).map(|it| it.0), earlier.nearest(point).map(|it| it.0));
            new.into_iter()
                .chain(old)
                .map(|line| distance_to(line, point))
                .fold(f64::INFINITY, f64::min)
        };
        let mut pieces = wide_pieces(&left);
        let mut missed: f64 = pieces.iter().map(Area::unsigned_area).sum();
        pieces.retain(|piece| {
            let is_open = |band: &Clearance| {
                piece.exterior_coords_iter().any(|at| band.clear(Line::new(at, at)))
            };
            let wanted = missed > allowance
                || edge_band.as_ref().is_some_and(is_open)
                || (may_leave_far_ground && is_far(piece, tool, far, &distance));
            // A piece that its last patch did not change would only get the same again.
            let wanted = wanted && tried.insert(fingerprint(piece));
            missed -= if wanted { piece.unsigned_area() } else { 0.0 };
            wanted
        });
        let mut detours = Vec::new();
        for piece in &pieces {
            let from = |point| route.nearest(point).map(|(line, _)| nearest_on(line, point));
            let Some(patch) = patch(region, piece, &distance, &from) else { continue };
            if route.nearest(patch[0]).is_none() {
                strips.push(drivable(region, patch, StretchKind::Lane));
                lines.extend(strips[strips.len() - 1].swept());
                break;
            }
            detours.extend(Detour::new(region, strips, &route, patch, router));
        }
        lines.extend(detours.iter().flat_map(|detour| detour.path.swept()));
        if lines.is_empty() {
            break;
        }
        insert(strips, detours);
    }
}

/// The numbers of a strip and of its stretch.
type Stretch = (usize, usize);

fn swept_stretches(strips: &[Polyline]) -> EdgeIndex<Stretch> {
    EdgeIndex::new(strips.iter().enumerate().flat_map(|(strip, path)| {
        let swept = path.stretches().enumerate().filter(|(_, (_, kind))| kind.sweeps());
        swept.map(move |(stretch, (line, _))| (line, (strip, stretch)))
    }))
}

/// The largest first. What is thinner than the check's slack is rounding, and no ground.
fn wide_pieces(left: &MultiPolygon) -> Vec<Polygon> {
    let mut pieces = offset(&offset(left, -SLACK / 2.0, SAG), SLACK / 2.0, SAG).0;
    pieces.sort_falling(|piece| piece.unsigned_area());
    pieces
}

fn fingerprint(piece: &Polygon) -> [i64; 3] {
    let centre = piece.bounding_rect().map_or(Coord::zero(), |bounds| bounds.center()) / SLACK;
    [centre.x, centre.y, piece.unsigned_area() / (SLACK * SLACK)].map(|value| value.round() as i64)
}

/// Whether some of `piece` may lie `far` metres from every pass.
fn is_far(piece: &Polygon, tool: Tool, far: f64, distance: &impl Fn(Coord) -> f64) -> bool {
    let (width, reach) = (tool.width(), tool.reach());
    let samples = piece.exterior().lines().flat_map(|edge| {
        let parts = (edge.delta().norm() / (FAR_STEP * width)).ceil();
        (0..parts as u32).map(move |part| edge.start + edge.delta() * (f64::from(part) / parts))
    });
    let depth = ((far - reach) / 2.0).max(SLACK);
    let is_deep = || {
        piece.unsigned_area() > 3.0 * depth * depth
            && !offset(&piece.clone().into(), -depth, depth / 10.0).0.is_empty()
    };
    is_deep() || samples.into_iter().any(|point| distance(point) > far)
}

/// A path through the points of a patch. A single point becomes the shortest line that can be driven.
fn drivable(region: &Region<'_>, mut points: Vec<Coord>, kind: StretchKind) -> Polyline {
    if let [only] = points[..] {
        let along =
            region.nearest_place(only).map_or(Coord::zero(), |(_, edge)| edge.delta()).unit();
        let ends = [SHORTEST, -SHORTEST].map(|metres| only + along * metres);
        points.push(
            ends.into_iter()
                .find(|&end| region.space.can_sweep(Line::new(only, end)))
                .unwrap_or(only + along * ROUNDING / 10.0),
        );
    }
    Polyline::through(points, kind)
}

/// A way from a point of a strip over a patch and back.
struct Detour {
    stretch: Stretch,
    /// The metres along the stretch at which it leaves.
    along: f64,
    path: Polyline,
}

impl Detour {
    fn new(
        region: &Region<'_>,
        strips: &[Polyline],
        route: &EdgeIndex<Stretch>,
        mut patch: Vec<Coord>,
        router: &Router<'_>,
    ) -> Option<Self> {
        let space = region.space;
        let gap = |point| route.nearest(point).map_or(0.0, |(line, _)| distance_to(line, point));
        if gap(patch[patch.len() - 1]) < gap(patch[0]) {
            patch.reverse();
        }
        let (line, stretch) = route.nearest(patch[0])?;
        let nearest = nearest_on(line, patch[0]);
        let corners =
            [line.start, line.end].into_iter().map(|corner| ((corner - nearest).norm(), corner));
        let corner = corners
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .filter(|corner| corner.0 < CORNER_DETOUR * space.spacing());
        let from = corner.map_or(nearest, |corner| corner.1);
        let kind = if strips[stretch.0].kinds[stretch.1] == StretchKind::Lap {
            StretchKind::Lap
        } else {
            StretchKind::Link
        };

        let mut path = Polyline::at(from);
        let go = |path: &mut Polyline, to: Coord| {
            if space.can_sweep(Line::new(path.end(), to)) {
                path.push(to, kind);
                return Some(());
            }
            let way = router.way(path.exit(), Stop::new(to, None))?;
            way.into_iter().for_each(|corner| path.push(corner, StretchKind::Transit));
            Some(())
        };
        go(&mut path, patch[0])?;
        // A drive with the tool on up to a single point is patch enough.
        if patch.len() > 1 || path.swept().next().is_none() {
            drivable(region, patch, kind)
                .points
                .into_iter()
                .for_each(|point| path.push(point, kind));
        }
        go(&mut path, from)?;
        Some(Self { stretch, along: (from - line.start).norm(), path })
    }
}

fn insert(strips: &mut [Polyline], mut detours: Vec<Detour>) {
    detours.sort_by(|a, b| a.stretch.cmp(&b.stretch).then(a.along.total_cmp(&b.along)));
    for detours in detours.chunk_by(|a, b| a.stretch.0 == b.stretch.0) {
        let strip = &mut strips[detours[0].stretch.0];
        let (mut path, mut detours) = (Polyline::at(strip.points[0]), detours.iter().peekable());
        for (number, (line, kind)) in strip.stretches().enumerate() {
            while let Some(detour) = detours.next_if(|detour| detour.stretch.1 == number) {
                path.push(detour.path.points[0], kind);
                detour.path.stretches().for_each(|(line, kind)| path.push(line.end, kind));
            }
            path.push(line.end, kind);
        }
        *strip = path;
    }
}
