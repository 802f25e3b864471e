//! Tells the obstacles that a headland goes round from those that it does not: lone poles, which get
//! a swerve or a lap or two, and blocks of rows, which get whole passes along each alley.

use std::f64::consts::{PI, TAU};

use geo::{
    Area, BooleanOps, ConvexHull, Coord, CoordsIter, Intersects, LineString, MultiPolygon, Polygon,
};

use crate::cover::site::motion::steered::turning::TurningSpace;
use crate::geometry::{Vector, offset, toward};
use crate::plan::rules::united;
use crate::sorting::SortByNumber;

/// In turning radii. A lap round a smaller obstacle would be a loop that never touches it.
const LEAST_TO_LAP: f64 = 0.8;
/// In turning radii or spacings: the largest obstacle that lanes pass by, and do not turn at.
const LARGEST_POLE: f64 = 1.5;
/// The evenly spread directions in which rows are looked for, and the longest edges of their hull.
const DIRECTIONS: u32 = 360;
const HULL_EDGES: usize = 8;
/// In turning radii: the mean length of the shortest rows.
const SHORTEST_ROWS: f64 = 6.0;
/// Alleys take up at least this share of a block's width, and obstacles this share of its rows.
const LEAST_OPEN: f64 = 0.15;
const LEAST_FILLED: f64 = 0.3;

/// All as the first lap's line sees them.
#[derive(Clone)]
pub(super) struct Obstacles {
    /// The ground within that line, with the poles and the blocks filled in.
    pub ground: MultiPolygon,
    pub poles: Vec<Pole>,
    pub blocks: Vec<RowBlock>,
}

#[derive(Clone)]
pub(super) struct Pole {
    pub outline: Polygon,
    pub laps: u32,
}

/// Rows of obstacles with no room to turn between them.
#[derive(Clone)]
pub(super) struct RowBlock {
    pub hull: Polygon,
    pub heading: f64,
    /// The least and the greatest distance of each row to the left of the origin, from right to left.
    pub rows: Vec<(f64, f64)>,
}

impl Obstacles {
    /// The holes of `ground`. Rows count only if the lanes are `free` to follow them.
    pub fn new(turning: &TurningSpace<'_>, ground: &MultiPolygon, free: bool) -> Self {
        let (radius, spacing) = (turning.radius, turning.space.spacing());
        let holes = ground.iter().flat_map(Polygon::interiors);
        let mut holes = united(holes.map(|ring| Polygon::new(ring.clone(), Vec::new())).collect());
        // An island within a hole has a headland of its own.
        holes.0.retain(|hole| ground.iter().all(|part| !hole.intersects(&part.exterior().0[0])));
        if !turning.has_room_to_turn() || holes.0.is_empty() {
            return Self::all_lapped(ground.clone());
        }
        let (mut lone, mut blocks, mut hedges, mut filled) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let hulls: Vec<_> = holes.iter().map(ConvexHull::convex_hull).collect();
        let mut left: Vec<_> = holes.into_iter().zip(hulls).collect();
        let all = united(left.iter().map(|(_, hull)| hull.clone()).collect());
        for near in offset(&all, radius, radius / 50.0) {
            let (group, hulls): (Vec<_>, Vec<_>) =
                left.extract_if(.., |(_, hull)| near.intersects(&hull.exterior().0[0])).unzip();
            match (free && hulls.len() > 1).then(|| RowBlock::of(&hulls, radius)).flatten() {
                Some(block) if block.rows.len() == 1 => hedges.push(block.hull),
                Some(block) => {
                    blocks.push(block);
                    filled.extend(group);
                }
                None => lone.extend(group),
            }
        }
        let lead = turning.space.machine.tool.offset.x.abs();
        let pole = |outline: Polygon| {
            let around =
                outline.convex_hull().exterior().lines().map(|it| it.delta().norm()).sum::<f64>();
            let size = around / TAU;
            // A lane that makes straight for it has to turn away this far from its middle.
            let turning_off = (size * (size + 2.0 * radius)).sqrt() + lead;
            let laps = ((turning_off - size) / spacing + 0.4).ceil() as u32;
            let laps = if size < LEAST_TO_LAP * radius { 0 } else { laps };
            (size < LARGEST_POLE * radius.max(spacing)).then_some(Pole { outline, laps })
        };
        let poles: Vec<_> = lone.into_iter().filter_map(pole).collect();
        filled.extend(poles.iter().map(|pole| pole.outline.clone()));
        let filled = offset(&united(filled), turning.sag, turning.sag);
        Self { ground: ground.union(&filled).difference(&united(hedges)), poles, blocks }
    }

    /// Where the headland goes round every one.
    pub fn all_lapped(ground: MultiPolygon) -> Self {
        Self { ground, poles: Vec::new(), blocks: Vec::new() }
    }

    pub fn hulls(&self) -> MultiPolygon {
        united(self.blocks.iter().map(|block| block.hull.clone()).collect())
    }
}

/// The least and the greatest distance of `points` along `way`.
pub(super) fn extent(points: impl Iterator<Item = Coord>, way: Coord) -> (f64, f64) {
    let along = points.map(|at| way.dot(at));
    along.fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(it), high.max(it)))
}

impl RowBlock {
    /// The rows in which the convex `obstacles` stand, if they do. It takes the direction in which
    /// the rows are thinnest.
    fn of(obstacles: &[Polygon], radius: f64) -> Option<Self> {
        let corners = obstacles.iter().flat_map(CoordsIter::coords_iter);
        let hull = LineString::from_iter(corners).convex_hull();
        let mut edges: Vec<_> = hull.exterior().lines().map(|edge| edge.delta()).collect();
        edges.sort_falling(|it| it.norm());
        let even = (0..DIRECTIONS).map(|number| PI * f64::from(number) / f64::from(DIRECTIONS));
        let rows_at = |heading: f64| {
            let way = toward(heading).left();
            let mut rows: Vec<_> =
                obstacles.iter().map(|it| extent(it.coords_iter(), way)).collect();
            rows.sort_rising(|it| it.0);
            rows.dedup_by(|next, kept| {
                let joins = next.0 <= kept.1;
                kept.1 = if joins { kept.1.max(next.1) } else { kept.1 };
                joins
            });
            (rows.iter().map(|row| row.1 - row.0).sum::<f64>(), heading, rows)
        };
        let headings = edges.into_iter().take(HULL_EDGES).map(Vector::heading).chain(even);
        let (blocked, heading, rows) = headings.map(rows_at).min_by(|a, b| a.0.total_cmp(&b.0))?;

        let length = hull.unsigned_area() / (rows[rows.len() - 1].1 - rows[0].0);
        let covered: f64 = obstacles.iter().map(Area::unsigned_area).sum();
        let open = 1.0 - blocked * length / hull.unsigned_area();
        let is_hedge = rows.len() == 1 && length > SHORTEST_ROWS * blocked;
        let are_rows = length > SHORTEST_ROWS * radius && covered > LEAST_FILLED * blocked * length;
        (are_rows && (is_hedge || open > LEAST_OPEN)).then_some(Self { hull, heading, rows })
    }
}
