//! Rooms on floors whose rooms are known.

use geo::{Area as _, BooleanOps, Coord, Intersects, MultiPolygon, Rect, Rotate};
use rand::{RngExt, SeedableRng};

use crate::Site;
use crate::search::Rng;

fn block(left: f64, bottom: f64, right: f64, top: f64) -> MultiPolygon {
    Rect::new((left, bottom), (right, top)).to_polygon().into()
}

/// A corridor with a row of offices above it, each with a door and some legs of furniture. Returns
/// the floor and the true rooms.
fn offices(rng: &mut Rng) -> (MultiPolygon, Vec<MultiPolygon>) {
    let (mut rooms, mut doors, mut legs, mut left) = (Vec::new(), Vec::new(), Vec::new(), 0.0);
    for _ in 0..rng.random_range(2..7) {
        let (width, door) = (rng.random_range(2.5..5.0), rng.random_range(0.7..1.1));
        // Two doors at one partition would leave its end pointing across the corridor, as at a door.
        let jamb = left + rng.random_range(0.3..width - door - 0.3);
        rooms.push(block(left, 2.15, left + width, 6.0));
        doors.push(block(jamb, 1.9, jamb + door, 2.2));
        for _ in 0..8 {
            let (x, y) = (left + rng.random_range(0.3..width - 0.4), rng.random_range(2.8..5.6));
            legs.push(block(x, y, x + 0.06, y + 0.06));
        }
        left += width + 0.15;
    }
    rooms.push(block(0.0, 0.0, left, 2.0));
    let floor = geo::unary_union(rooms.iter().chain(&doors)).difference(&geo::unary_union(&legs));
    (floor, rooms)
}

#[test]
fn furnished_offices_are_found_at_any_angle_and_make_up_the_floor() {
    for seed in 0..30 {
        let mut rng = Rng::seed_from_u64(seed);
        let (floor, drawn) = offices(&mut rng);
        let degrees = if seed % 2 == 0 { 0.0 } else { rng.random_range(0.0..360.0) };
        let turned =
            |ground: &MultiPolygon| ground.rotate_around_point(degrees, Coord::zero().into());
        let found = Site::floor(turned(&floor), 0.025).find_rooms().unwrap();
        assert_eq!(found.len(), drawn.len(), "seed {seed}");
        for room in drawn.iter().map(|room| turned(&room.intersection(&floor))) {
            let shared = found.iter().map(|it| it.ground.intersection(&room).unsigned_area());
            assert!(shared.fold(0.0, f64::max) > 0.98 * room.unsigned_area(), "seed {seed}");
        }
        let all: f64 = found.iter().map(|room| room.work_m2()).sum();
        assert!((all - floor.unsigned_area()).abs() < 1e-4, "seed {seed}");
    }
}

#[test]
fn rooms_are_numbered_as_a_page_is_read() {
    let (floor, drawn) = offices(&mut Rng::seed_from_u64(1));
    let found = Site::floor(floor, 0.025).find_rooms().unwrap();
    for (room, drawn) in found.iter().zip(&drawn) {
        assert!(room.ground.intersection(drawn).unsigned_area() > 5.0);
        assert_eq!(room.name(), Some(&*format!("room {}", room.number())));
    }
}

#[test]
fn a_bent_hall_is_one_room() {
    let hall = block(0.0, 0.0, 12.0, 2.0)
        .union(&block(10.0, 0.0, 12.0, 9.0))
        .union(&block(4.0, 7.0, 12.0, 9.0));
    let [room] = &Site::floor(hall, 0.025).find_rooms().unwrap()[..] else { panic!("it is cut") };
    assert!(room.ground.intersects(&Coord { x: 5.0, y: 8.0 }));
}
