//! Seeded maps of the kinds that people bring.

use gridwalk::{Area, Cell, Grid, Ground, Position, Site};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

fn rng() -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(1)
}

fn grid(side: u32, mut is_free: impl FnMut(u32, u32) -> bool) -> Grid {
    let ground =
        |cell: Cell| if is_free(cell.row(), cell.col()) { Ground::Work } else { Ground::Forbidden };
    Grid::from_fn(side, side, ground).expect("the side is within the limit")
}

/// A tenth of the cells are walls.
pub fn scattered(side: u32) -> Grid {
    let mut rng = rng();
    grid(side, |_, _| rng.random_bool(0.9))
}

/// Rooms of 7×7 cells, with a door in three walls of four.
pub fn rooms(side: u32) -> Grid {
    let (mut rng, count) = (rng(), side / 8 + 1);
    let mut door = || rng.random_bool(0.75).then(|| rng.random_range(1..8));
    let doors: Vec<[Option<u32>; 2]> = (0..count * count).map(|_| [door(), door()]).collect();
    grid(side, |row, col| {
        let [north, west] = doors[(row / 8 * count + col / 8) as usize];
        match (row % 8, col % 8) {
            (0, along) => north == Some(along),
            (along, 0) => west == Some(along),
            _ => true,
        }
    })
}

/// Racks of 2×10 cells with aisles one cell wide, and a hall at each end.
pub fn aisles(side: u32) -> Grid {
    grid(side, |row, col| row % 3 == 0 || col % 11 == 0 || col < 11 || col + 11 > side)
}

/// Open ground among round outcrops.
pub fn caves(side: u32) -> Grid {
    let mut rng = rng();
    let mut rock =
        || [rng.random_range(0..side), rng.random_range(0..side), rng.random_range(2..12)];
    let rocks: Vec<[u32; 3]> = (0..side * side / 500).map(|_| rock()).collect();
    grid(side, |row, col| {
        rocks.iter().all(|&[r, c, radius]| {
            r.abs_diff(row).pow(2) + c.abs_diff(col).pow(2) > radius * radius
        })
    })
}

fn at(x: f64, y: f64) -> Position {
    Position::new(x, y).expect("the numbers are small")
}

fn rectangle(x: f64, y: f64, width: f64, height: f64) -> Area {
    Area::rectangle(at(x, y), at(x + width, y + height))
}

/// `count` by `count` rooms of 5×4 m, with doors and a piece of furniture in each.
pub fn offices(count: u32) -> Site {
    let (mut rng, mut floor, mut furniture) = (rng(), Vec::new(), Vec::new());
    for (x, y) in (0..count * count).map(|room| (f64::from(room % count), f64::from(room / count)))
    {
        let (x, y) = (5.2 * x, 4.2 * y);
        floor.push(rectangle(x, y, 5.0, 4.0));
        floor.extend((x > 0.0).then(|| rectangle(x - 0.3, y + 0.3, 0.4, 0.9)));
        floor.extend((y > 0.0).then(|| rectangle(x + 0.3, y - 0.3, 0.9, 0.4)));
        furniture.push(rectangle(
            x + rng.random_range(1.5..3.4),
            y + rng.random_range(1.5..3.2),
            1.6,
            0.8,
        ));
    }
    Site::from_areas(&floor, &[], &furniture).expect("there is floor")
}

/// A crooked field with ponds, about `across` metres wide.
pub fn field(across: f64) -> Site {
    let mut rng = rng();
    let mut blob = |x: f64, y: f64, radius: f64, corners: u32| {
        let corner = |number: u32| {
            let (sin, cos) =
                (std::f64::consts::TAU * f64::from(number) / f64::from(corners)).sin_cos();
            let reach = radius * rng.random_range(0.7..1.0);
            at(x + reach * cos, y + reach * sin)
        };
        Area::polygon(&(0..corners).map(corner).collect::<Vec<_>>())
    };
    let ponds =
        [(0.15, 0.1), (-0.1, -0.15)].map(|(x, y)| blob(x * across, y * across, across / 20.0, 7));
    Site::from_areas(&[blob(0.0, 0.0, across / 2.0, 11)], &[], &ponds).expect("there is ground")
}
