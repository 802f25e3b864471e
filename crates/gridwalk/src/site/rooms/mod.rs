//! Finds the rooms of a floor.
//!
//! Furniture is dropped, and the rest is cut into triangles with their corners on the walls. These
//! are joined across their longest sides first, so each room grows from its middle, and two rooms
//! first meet across the narrowest line of the passage between them. Where that line looks like a
//! door, they stay apart. O(n log n) in the length of the walls.

mod doors;
mod triangles;

use std::collections::{BTreeMap, HashMap, HashSet};

use geo::{
    Area as _, BooleanOps, BoundingRect, Coord, Intersects, LineString, MultiPolygon, Polygon, Rect,
};

use self::triangles::Triangles;
use super::{Label, NamedArea, Site};
use crate::error::Result;
use crate::geometry::Vector;
use crate::limits::Limit;
use crate::sets::Sets;
use crate::sorting::SortByNumber;

pub(crate) const ROOMS: Limit = Limit::new(1000, "rooms", "plan the building in zones");
/// In metres. An obstacle that stands free, and fits in a square of this side, is furniture. One
/// that fills less than a share of its square may be a piece of wall, unless it is half that size.
const FURNITURE: f64 = 1.1;
const STOUT: f64 = 0.35;
/// In square metres. Less ground belongs to the room beside it.
const LEAST_ROOM: f64 = 1.5;
/// So does ground with more metres of door than this for each metre of wall.
const DOORS_TO_WALLS: f64 = 0.5;
/// In metres. Rooms are numbered as a page is read, and those whose tops are this close make a row.
const ROW: f64 = 1.9;
/// In metres. Ground that is nowhere wider is a gap in a wall, or a stray ray of the scan.
const NARROWEST_FLOOR: f64 = 0.5;

impl Site {
    /// The rooms that the walls of its work ground make, cut straight across their doors. They are
    /// numbered from the top left, and called `room 1` and so on.
    ///
    /// # Errors
    /// Refuses a floor of more than 1000 rooms.
    pub fn find_rooms(&self) -> Result<Vec<NamedArea>> {
        let floors = self.work.iter().filter(|floor| floor.unsigned_area() >= LEAST_ROOM);
        let mut rooms = Vec::new();
        for floor in floors {
            rooms.extend(rooms_of(floor, rooms.len())?);
        }
        let corner = |room: &MultiPolygon| {
            room.bounding_rect().map_or((0.0, 0.0), |it| (it.min().x, it.max().y))
        };
        rooms.sort_falling(|it| corner(it).1);
        let mut rest = &mut rooms[..];
        while let Some((_, top)) = rest.first().map(corner) {
            let count = rest.partition_point(|room| corner(room).1 > top - ROW);
            let (row, below) = rest.split_at_mut(count);
            row.sort_rising(|it| corner(it).0);
            rest = below;
        }
        let named = |(number, ground)| {
            let label = Label { name: Some(format!("room {number}")), attributes: Vec::new() };
            NamedArea::new(number, label, ground)
        };
        Ok((1..).zip(rooms).map(named).collect())
    }
}

/// `earlier` counts the rooms of the other floors.
fn rooms_of(floor: &Polygon, earlier: usize) -> Result<Vec<MultiPolygon>> {
    let is_furniture = |hole: &LineString| {
        let Some(bounds) = hole.bounding_rect() else { return true };
        let side = bounds.width().max(bounds.height());
        let is_stout = Polygon::new(hole.clone(), Vec::new()).unsigned_area() > STOUT * side * side;
        side <= if is_stout { FURNITURE } else { FURNITURE / 2.0 }
    };
    let (furniture, walls): (Vec<_>, _) = floor.interiors().iter().cloned().partition(is_furniture);
    let Some(triangles) = Triangles::over(&Polygon::new(floor.exterior().clone(), walls)) else {
        return Ok(vec![floor.clone().into()]);
    };
    if triangles.shared.first().is_none_or(|widest| widest.length < NARROWEST_FLOOR) {
        return Ok(Vec::new());
    }
    let outlines = outlines(&triangles, &mut grown(&triangles));
    ROOMS.admit((earlier + outlines.len()) as u64).map_err(|error| error.about("rooms"))?;
    let boxes: Vec<Option<Rect>> = furniture.iter().map(LineString::bounding_rect).collect();
    let furnished = |rings: MultiPolygon| {
        let bounds = rings.bounding_rect();
        let is_near =
            |it: &(_, &Option<Rect>)| it.1.zip(bounds).is_some_and(|(a, b)| a.intersects(&b));
        let near = furniture.iter().zip(&boxes).filter(is_near);
        let near: MultiPolygon =
            near.map(|(hole, _)| Polygon::new(hole.clone(), Vec::new())).collect();
        rings.difference(&near)
    };
    // Along a straight wall there may be triangles with no area.
    Ok(outlines.into_iter().map(furnished).filter(|room| room.unsigned_area() > 0.01).collect())
}

/// The triangles of each room.
fn grown(triangles: &Triangles) -> Sets {
    let mut rooms = Sets::new(triangles.sizes.len());
    let mut sizes = triangles.sizes.clone();
    let mut doors = Vec::new();
    let join = |rooms: &mut Sets, sizes: &mut [triangles::Size], [a, b]: [usize; 2]| {
        rooms.unite(a, b);
        sizes[rooms.root(a)] = sizes[a].with(sizes[b]);
    };
    for side in &triangles.shared {
        let [a, b] = side.triangles.map(|triangle| rooms.root(triangle));
        if a != b && doors::is_door(side, sizes[a].width.min(sizes[b].width)) {
            doors.push(side);
        } else if a != b {
            join(&mut rooms, &mut sizes, [a, b]);
        }
    }
    loop {
        // The metres of each room's doors, less what its walls allow.
        let mut open = vec![0.0; sizes.len()];
        for &(triangle, [from, to]) in &triangles.walls {
            let metres = (triangles.corners[to] - triangles.corners[from]).norm();
            open[rooms.root(triangle)] -= DOORS_TO_WALLS * metres;
        }
        doors.retain(|side| !rooms.same(side.triangles[0], side.triangles[1]));
        for side in &doors {
            side.triangles.iter().for_each(|&triangle| open[rooms.root(triangle)] += side.length);
        }
        let mut has_grown = HashSet::new();
        for side in &doors {
            let [a, b] = side.triangles.map(|triangle| rooms.root(triangle));
            let is_no_room = |room: usize| {
                !has_grown.contains(&room) && (sizes[room].area < LEAST_ROOM || open[room] > 0.0)
            };
            if a != b && (is_no_room(a) || is_no_room(b)) {
                join(&mut rooms, &mut sizes, [a, b]);
                has_grown.extend([a, b]);
            }
        }
        if has_grown.is_empty() {
            return rooms;
        }
    }
}

/// For each room, its outline and its holes, each as a polygon of its own.
fn outlines(triangles: &Triangles, rooms: &mut Sets) -> Vec<MultiPolygon> {
    let mut sides: BTreeMap<usize, Vec<[usize; 2]>> = BTreeMap::new();
    for &(triangle, ends) in &triangles.walls {
        sides.entry(rooms.root(triangle)).or_default().push(ends);
    }
    for side in &triangles.shared {
        let ([left, right], [from, to]) = (side.triangles.map(|it| rooms.root(it)), side.ends);
        if left != right {
            sides.entry(left).or_default().push([from, to]);
            sides.entry(right).or_default().push([to, from]);
        }
    }
    let rings = |sides: Vec<[usize; 2]>| {
        let mut onward: HashMap<usize, Vec<usize>> = HashMap::new();
        sides.iter().for_each(|&[from, to]| onward.entry(from).or_default().push(to));
        let ring = |&[first, _]: &[usize; 2]| {
            let corners = std::iter::successors(Some(first), |at| onward.get_mut(at)?.pop());
            let corners: Vec<_> = corners.map(|corner| triangles.corners[corner]).collect();
            (corners.len() > 3).then(|| Polygon::new(without_stations(&corners), Vec::new()))
        };
        sides.iter().filter_map(ring).collect()
    };
    sides.into_values().map(rings).collect()
}

/// A closed ring without the points that only part its straight walls.
fn without_stations(ring: &[Coord]) -> LineString {
    let is_corner =
        |near: &&[Coord]| (near[1] - near[0]).unit().cross((near[2] - near[1]).unit()).abs() > 1e-6;
    [ring[0]].into_iter().chain(ring.windows(3).filter(is_corner).map(|near| near[1])).collect()
}

#[cfg(test)]
mod tests;
