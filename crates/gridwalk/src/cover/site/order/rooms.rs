//! Puts the rooms that have no place of their own in an order with short ways between them.
//!
//! Two rooms that touch have a door there, and a way leads from door to door. The order is the
//! nearest room next, improved by reversing and moving parts of it. O(doors · rooms) for the ways.

use geo::{BoundingRect, Coord, CoordsIter, InteriorPoint, Intersects, MultiPolygon, Rect};

use crate::error::Result;
use crate::geometry::{EdgeIndex, Vector, distance_to};
use crate::plan::SiteJob;
use crate::{End, Site};

/// In metres. Rooms this near to each other touch.
const TOUCH: f64 = 0.01;
/// A way between two rooms that no doors join is taken to be this many times their distance.
const NO_DOOR: f64 = 3.0;
/// The most rounds of improvements.
const ROUNDS: usize = 20;

/// For the job's first robot.
pub(crate) fn order_rooms(job: &mut SiteJob, site: &Site) -> Result<()> {
    let fixed = job.areas.iter().take_while(|area| !area.which.is_empty()).count();
    if job.areas.len() < fixed + 2 {
        return Ok(());
    }
    let rooms = job.areas.iter().map(|area| area.ground.near(site.frame, &site.work));
    let rooms = rooms.collect::<Result<Vec<_>>>()?;
    let robot = job.robots[0];
    let end = match robot.end {
        End::Anywhere => None,
        End::At(place) => Some(place),
        _ => Some(robot.dock),
    };
    let ends = [Some(robot.start), end].map(|at| at.map(|at| site.frame.to_metres(at)));
    let metres = ways(&rooms, ends);
    let (start, end) = (rooms.len(), rooms.len() + 1);
    let order = tour(&metres, fixed.checked_sub(1).unwrap_or(start), (fixed..start).collect(), end);
    let rest: Vec<_> = order.into_iter().map(|room| job.areas[room].clone()).collect();
    job.areas.splice(fixed.., rest);
    Ok(())
}

/// The metres between the middles of each two rooms, followed by the start and the end. An end
/// that is anywhere is no way from any room.
fn ways(rooms: &[MultiPolygon], ends: [Option<Coord>; 2]) -> Vec<Vec<f64>> {
    let edges: Vec<_> = rooms.iter().map(EdgeIndex::of).collect();
    let away = |room: usize, at: Coord| {
        edges[room].nearest(at).map_or(f64::INFINITY, |(edge, ())| distance_to(edge, at))
    };
    // Each place, with the rooms that it lies in.
    let middle = |room: usize| rooms[room].interior_point().unwrap_or_default().0;
    let mut places: Vec<_> = (0..rooms.len()).map(|room| (middle(room), [room; 2])).collect();
    for at in ends.map(Option::unwrap_or_default) {
        let outside =
            |&room: &usize| if rooms[room].intersects(&at) { 0.0 } else { away(room, at) };
        let room = (0..rooms.len()).min_by(|a, b| outside(a).total_cmp(&outside(b)));
        places.push((at, [room.unwrap_or(0); 2]));
    }
    let goals = places.len();
    let rim = Coord { x: TOUCH, y: TOUCH };
    let bounds = |room: &MultiPolygon| {
        room.bounding_rect().map(|it| Rect::new(it.min() - rim, it.max() + rim))
    };
    let bounds: Vec<_> = rooms.iter().map(bounds).collect();
    for (a, b) in (0..rooms.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
        let Some((_, other)) = bounds[a].zip(bounds[b]).filter(|(a, b)| a.intersects(b)) else {
            continue;
        };
        let door = rooms[a].coords_iter().find(|at| other.intersects(at) && away(b, *at) < TOUCH);
        places.extend(door.map(|at| (at, [a, b])));
    }
    let mut in_room = vec![Vec::new(); rooms.len()];
    for (number, (_, [a, b])) in places.iter().enumerate() {
        in_room[*a].push(number);
        in_room[*b].extend((a != b).then_some(number));
    }
    let from = |first: usize| {
        let direct = |place: &(Coord, _)| NO_DOOR * (place.0 - places[first].0).norm();
        let mut metres = vec![f64::INFINITY; places.len()];
        let mut open = std::collections::BinaryHeap::from([std::cmp::Reverse((0, first))]);
        metres[first] = 0.0;
        while let Some(std::cmp::Reverse((bits, here))) = open.pop() {
            let (at, sides) = places[here];
            let is_current = bits == metres[here].to_bits();
            for &next in sides.iter().filter(|_| is_current).flat_map(|&room| &in_room[room]) {
                let total = metres[here] + (places[next].0 - at).norm();
                if total < metres[next] {
                    metres[next] = total;
                    open.push(std::cmp::Reverse((total.to_bits(), next)));
                }
            }
        }
        let known = |to: usize| match metres[to] {
            _ if ends[1].is_none() && first.max(to) == goals - 1 => 0.0,
            f64::INFINITY => direct(&places[to]),
            metres => metres,
        };
        (0..goals).map(known).collect()
    };
    (0..goals).map(from).collect()
}

/// An order of `rooms` on a short way from `start` to `end`.
fn tour(metres: &[Vec<f64>], start: usize, mut rooms: Vec<usize>, end: usize) -> Vec<usize> {
    let mut way = vec![start];
    while let Some(from) = way.last().map(|&here| &metres[here]).filter(|_| !rooms.is_empty()) {
        let nearest = (0..rooms.len()).min_by(|&a, &b| from[rooms[a]].total_cmp(&from[rooms[b]]));
        way.push(rooms.remove(nearest.unwrap_or(0)));
    }
    way.push(end);
    for _ in 0..ROUNDS {
        let before = way.clone();
        for (i, j) in
            (1..way.len() - 1).flat_map(|i| (i + 1..before.len() - 1).map(move |j| (i, j)))
        {
            let step = |a: usize, b: usize| metres[way[a]][way[b]];
            let outer = step(i - 1, i) + step(j, j + 1) - 1e-9;
            if step(i - 1, j) + step(i, j + 1) < outer {
                way[i..=j].reverse();
            } else if step(i - 1, i + 1) + step(j, i) + step(i, j + 1) < outer + step(i, i + 1) {
                way[i..=j].rotate_left(1);
            } else if step(i - 1, j) + step(j, i) + step(j - 1, j + 1) < outer + step(j - 1, j) {
                way[i..=j].rotate_right(1);
            }
        }
        if way == before {
            break;
        }
    }
    way[1..way.len() - 1].to_vec()
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::Search;

    fn shortest(metres: &[Vec<f64>], here: usize, left: &[usize], end: usize) -> f64 {
        let over = |&next: &usize| {
            let others: Vec<_> = left.iter().copied().filter(|&room| room != next).collect();
            metres[here][next] + shortest(metres, next, &others, end)
        };
        left.iter().map(over).reduce(f64::min).unwrap_or(metres[here][end])
    }

    #[test]
    fn a_tour_of_a_few_rooms_is_nearly_the_shortest_of_all() {
        let (mut rng, mut ratios) = (Search::new().rng(), 0.0);
        for case in 0..40 {
            let places: Vec<Coord> =
                (0..9).map(|_| (rng.random::<f64>(), rng.random()).into()).collect();
            let from = |&a: &Coord| places.iter().map(|&b| (a - b).norm()).collect();
            let (metres, rooms): (Vec<Vec<f64>>, Vec<_>) =
                (places.iter().map(from).collect(), (0..7).collect());
            let mut order = tour(&metres, 7, rooms.clone(), 8);
            let way = [&[7], &order[..], &[8]].concat();
            let length: f64 = way.windows(2).map(|pair| metres[pair[0]][pair[1]]).sum();
            let ratio = length / shortest(&metres, 7, &rooms, 8);
            assert!(ratio <= 1.25, "case {case}: {ratio}");
            ratios += ratio;
            order.sort();
            assert_eq!(order, rooms);
        }
        assert!(ratios / 40.0 <= 1.03, "{ratios}");
    }
}
