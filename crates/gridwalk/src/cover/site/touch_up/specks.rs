//! The missed ground as weighted points.

use geo::{Coord, Line};
use rstar::RTree;
use rstar::primitives::GeomWithData;

use crate::cover::site::coverage::{DoneLines, Scanlines};
use crate::geometry::{Swath, Vector, distance_to, toward};
use crate::machine::{Pose, Tool};

/// In shares of the reach: the longest speck, and the shortest.
const LONGEST_SPECK: f64 = 0.5;
const SHORTEST_SPECK: f64 = 1e-3;
/// A pass goes on for as long as it sweeps this share of its width.
const LEAST_FILL: f64 = 0.03;

/// A little of the missed ground.
#[derive(Clone, Copy)]
pub(crate) struct Speck {
    pub at: Coord,
    pub area: f64,
}

/// From and to where along a pass the tool is over a speck, and the speck's area.
pub(crate) type Cover = (f64, f64, f64);

impl Speck {
    /// On a straight drive through `pose`, which is at 0.
    pub fn along_line(pose: Pose, tool: Tool) -> impl Fn(&Self) -> Option<Cover> {
        let (centre, ahead) = (pose.place(tool.offset), toward(pose.heading));
        move |speck| speck.cover(tool, ahead.dot(speck.at - centre), ahead.cross(speck.at - centre))
    }

    /// Where the tool's centre passes it at `along`, at the distance `aside`.
    pub fn cover(&self, tool: Tool, along: f64, aside: f64) -> Option<Cover> {
        let square = Some(tool.reach().powi(2) - aside * aside).filter(|&square| square >= 0.0)?;
        let half = if tool.is_bar { 0.0 } else { square.sqrt() };
        Some((along - half, along + half, self.area))
    }
}

/// The stretch round 0 that is worth driving for `covers`, and the area that it sweeps. Getting to a
/// patch takes as long as `overhead` metres, so a sliver is followed while that beats a new patch.
pub(crate) fn worthwhile_stretch(
    covers: impl Iterator<Item = Cover>,
    reach: f64,
    overhead: f64,
) -> ((f64, f64), f64) {
    let (mut area, mut sides) = (0.0, [Vec::new(), Vec::new()]);
    for (from, to, speck) in covers {
        match (to < 0.0, from > 0.0) {
            (true, _) => sides[0].push((-to, speck)),
            (_, true) => sides[1].push((from, speck)),
            _ => area += speck,
        }
    }
    sides.iter_mut().for_each(|side| side.sort_unstable_by(|a, b| a.0.total_cmp(&b.0)));
    let stretch = |least_width: f64| {
        let [behind, ahead] = sides.each_ref().map(|side| {
            let (mut swept, mut best) = (0.0, (0.0, 0.0, 0.0));
            for &(metres, speck) in side {
                swept += speck;
                let worth = swept - least_width * metres;
                best = if worth > best.0 { (worth, metres, swept) } else { best };
            }
            // A speck stands for the ground round it.
            (best.1 + reach / 4.0, best.2)
        });
        ((-behind.0, ahead.0), area + behind.1 + ahead.1)
    };
    let usual @ ((from, to), swept) = stretch(LEAST_FILL * 2.0 * reach);
    let width = swept / (to - from + overhead);
    if width < LEAST_FILL * 2.0 * reach { stretch(width) } else { usual }
}

/// The area of those `covers` that a stretch meets.
pub(crate) fn area_within(covers: impl Iterator<Item = Cover>, (from, to): (f64, f64)) -> f64 {
    covers.filter(|cover| cover.0 <= to && cover.1 >= from).map(|cover| cover.2).sum()
}

pub(super) fn specks(scanlines: &Scanlines, reach: f64) -> impl Iterator<Item = Speck> + '_ {
    let gaps = scanlines.gaps().filter(move |gap| gap.delta().norm() > SHORTEST_SPECK * reach);
    gaps.flat_map(move |gap| {
        let count = (gap.delta().norm() / (LONGEST_SPECK * reach)).ceil();
        let area = gap.delta().norm() / count * scanlines.pitch();
        let at = move |number: u32| gap.start + gap.delta() * ((f64::from(number) + 0.5) / count);
        (0..count as u32).map(move |number| Speck { at: at(number), area })
    })
}

/// Specks, to be found by their places. One that is swept has no area.
#[derive(Default)]
pub(crate) struct Specks {
    pub all: Vec<Speck>,
    index: RTree<GeomWithData<[f64; 2], usize>>,
}

impl Specks {
    pub fn new(all: Vec<Speck>) -> Self {
        let entries = all
            .iter()
            .enumerate()
            .map(|(number, speck)| GeomWithData::new(speck.at.into(), number));
        Self { index: RTree::bulk_load(entries.collect()), all }
    }

    pub fn left(&self) -> impl Iterator<Item = &Speck> {
        self.all.iter().filter(|speck| speck.area > 0.0)
    }

    pub fn around(&self, at: Coord, metres: f64) -> impl Iterator<Item = usize> + '_ {
        let near = self.index.locate_within_distance(at.into(), metres * metres);
        near.map(|entry| entry.data).filter(|&number| self.all[number].area > 0.0)
    }

    pub fn under(&self, swept: &DoneLines) -> Vec<usize> {
        let under_bar = |bar: &Swath| {
            let (centre, radius) = bar.disc();
            self.around(centre, radius).filter(|&it| bar.holds(self.all[it].at)).collect::<Vec<_>>()
        };
        match &swept.bars[..] {
            [] => swept.lines.iter().flat_map(|&line| self.beside(line, swept.reach)).collect(),
            bars => bars.iter().flat_map(under_bar).collect(),
        }
    }

    pub fn beside(&self, line: Line, metres: f64) -> Vec<usize> {
        let near = self.around((line.start + line.end) / 2.0, line.delta().norm() / 2.0 + metres);
        near.filter(|&number| distance_to(line, self.all[number].at) <= metres).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thin_sliver_gets_one_patch_and_a_far_speck_does_not_lengthen_a_good_one() {
        let at = |metres: f64, area: f64| (metres - 0.1, metres + 0.1, area);
        let sliver = (-100..=100).map(|step| at(0.2 * f64::from(step), 0.002));
        let ((from, to), area) = worthwhile_stretch(sliver, 0.5, 10.0);
        assert!(from < -19.0 && to > 19.0 && area > 0.39, "{from} to {to}");
        let ((_, to), _) = worthwhile_stretch([at(0.0, 1.0), at(9.0, 0.01)].into_iter(), 0.5, 10.0);
        assert!(to < 1.0, "{to}");
    }
}
