//! Laps, and the nests of those that lie side by side.

use std::collections::BTreeMap;

use crate::cover::site::route::Course;
use crate::geometry::{EdgeIndex, distance_to};
use crate::machine::Machine;
use crate::{LapOrder, Side};

/// In lane spacings. Laps lie a shade closer than lanes, so that simplifying them opens no gap.
pub(crate) const LAP_SPACING: f64 = 0.98;
/// In reaches of the tool: how far the first lap lies from the edge of the work, for the same reason.
pub(crate) const FIRST_LAP_INSET: f64 = 0.99;
/// In lane spacings, beyond the turning radius: a lap this near to another lies beside it.
const BESIDE: f64 = 3.0;

#[derive(Clone)]
pub(crate) struct Lap {
    pub course: Course,
    /// Whether it ends as it starts, and so can be entered anywhere.
    pub is_closed: bool,
    /// How many laps lie between it and the edge.
    pub depth: u32,
    /// Whether it may be driven the other way round.
    pub either_way: bool,
}

impl Lap {
    /// With the edge on its right.
    pub fn closed(course: Course, depth: u32) -> Self {
        Self { course, is_closed: true, depth, either_way: false }
    }

    /// A lap that has the edge on its right, with the edge on this side.
    pub fn with_side(self, side: Option<Side>) -> Self {
        if side == Some(Side::Left) {
            Self { course: self.course.reversed(), ..self }
        } else {
            self
        }
    }
}

/// Closed laps that lie each inside the one before, or one open lap.
struct Nest {
    laps: Vec<Lap>,
    /// Nests of a lower level lie outside it.
    level: usize,
}

/// The nests of `laps`, in groups that are driven one after the other. Laps that come first work
/// inwards. Those that come last work outwards, so that none is driven over after it is done.
pub(crate) fn nests(mut laps: Vec<Lap>, order: LapOrder, machine: &Machine) -> Vec<Vec<Vec<Lap>>> {
    // The longest of the laps inside another goes on with its nest.
    laps.sort_by_cached_key(|lap| (lap.depth, std::cmp::Reverse(lap.course.metres().to_bits())));
    let beside = BESIDE * machine.tool.spacing() + machine.drive.radius;
    let (mut nests, mut outside) = (Vec::<Nest>::new(), EdgeIndex::new(std::iter::empty()));
    for laps in laps.chunk_by(|a, b| a.depth == b.depth) {
        let mut chords = Vec::new();
        for lap in laps {
            let at = lap.course.start().at;
            let outer = outside.nearest(at).filter(|&(chord, _)| distance_to(chord, at) < beside);
            let outer = outer.map(|(_, nest): (_, usize)| (nest, &nests[nest]));
            let are_closed = |nest: &Nest| lap.is_closed && nest.laps[0].is_closed;
            let goes_on = |nest: &Nest| {
                are_closed(nest) && nest.laps[nest.laps.len() - 1].depth + 1 == lap.depth
            };
            let number = outer.filter(|it| goes_on(it.1)).map_or(nests.len(), |it| it.0);
            if number == nests.len() {
                // On the way inwards, a closed pocket may be worked whenever it is passed.
                let waits = |nest: &Nest| order == LapOrder::Last || !are_closed(nest);
                let level = outer.map_or(0, |(_, nest)| nest.level + usize::from(waits(nest)));
                nests.push(Nest { laps: Vec::new(), level });
            }
            nests[number].laps.push(lap.clone());
            chords.extend(lap.course.0.iter().map(|step| (step.chord(), number)));
        }
        outside = EdgeIndex::new(chords.into_iter());
    }
    let mut levels = BTreeMap::<_, Vec<_>>::new();
    nests.into_iter().for_each(|nest| levels.entry(nest.level).or_default().push(nest.laps));
    let mut groups: Vec<_> = levels.into_values().collect();
    if order == LapOrder::Last {
        groups.reverse();
        groups.iter_mut().flatten().for_each(|nest| nest.reverse());
    }
    groups
}
