//! Lines and points as ground: a closed path is a ring, a fence is a strip, and a tree is a disc.

use std::f64::consts::{PI, TAU};

use geo::algorithm::buffer::{BufferStyle, LineCap};
use geo::bool_ops::FillRule;
use geo::{Area, BooleanOps, BoundingRect, Buffer, LineString, MultiPolygon, Polygon};

use super::{Feature, Numbers, Rings};
use crate::Position;
use crate::error::{Error, Result};
use crate::geometry::{Vector, toward};
use crate::read::text::quoted;
use crate::site::{self, Frame};

/// What a line or a point without a size reaches to each side, in metres.
const THINNEST: f64 = 0.005;
const WIDEST: f64 = 10_000.0;
/// The polygon for a circle strays from it by this many metres at most, unless the circle is huge.
const SAG: f64 = 0.005;
/// A ring that is thinner than this many metres is a line.
const FLAT: f64 = 1e-4;
/// The longest outline, in perimeters of its bounding box. A longer path is a driven route.
const MOST_ROUNDS: f64 = 4.0;

/// A path in metres, on a plane about its own start.
pub(crate) struct Path {
    frame: Frame,
    line: LineString,
}

impl Path {
    pub fn new(positions: &[Position], numbers: Numbers) -> Self {
        let frame = match positions.first() {
            Some(&Position(lon, lat)) if numbers != Numbers::Metres => Frame::Around { lon, lat },
            _ => Frame::Metres,
        };
        Self { frame, line: positions.iter().map(|&position| frame.to_metres(position)).collect() }
    }

    fn length(&self) -> f64 {
        self.line.lines().map(|step| step.delta().norm()).sum()
    }

    /// The metres from its start to its corner number `corners`, counted from 1.
    pub fn gap(&self, corners: usize) -> f64 {
        (self.line[corners - 1] - self.line[0]).norm()
    }

    /// How many of its corners make a ring: those up to where it comes nearest to its start again.
    /// None if it encloses nothing, or the gap there is over this share of its length.
    pub fn round(&self, share: f64) -> Option<usize> {
        let (start, length, mut walked) = (*self.line.0.first()?, self.length(), 0.0);
        let returns = (2..).zip(self.line.lines()).filter_map(|(corners, step): (usize, _)| {
            walked += step.delta().norm();
            let gap = (step.end - start).norm();
            (walked > length / 2.0 && gap <= share * walked).then_some((corners, gap))
        });
        let (corners, _) = returns.min_by(|a, b| a.1.total_cmp(&b.1).then(b.0.cmp(&a.0)))?;
        (corners > 3 && !self.is_flat()).then_some(corners)
    }

    pub fn is_a_route(&self) -> bool {
        let round = self.line.bounding_rect().map_or(0.0, |r| 2.0 * (r.width() + r.height()));
        self.length() > MOST_ROUNDS * round
    }

    /// Whether, as a ring, it encloses nothing.
    pub fn is_flat(&self) -> bool {
        let (ring, least) =
            (Polygon::new(self.line.clone(), Vec::new()), FLAT / 2.0 * self.length());
        // The halves of a bow tie cancel out until it is mended. A tangle is refused later.
        let mended = || ring.union_with_fill_rule(&MultiPolygon::empty(), FillRule::NonZero);
        ring.unsigned_area() <= least
            && site::admit(std::slice::from_ref(&ring)).is_ok()
            && mended().unsigned_area() <= least
    }

    /// The ground within `radius` of it.
    pub fn widened(&self, radius: f64) -> Result<Vec<Rings>> {
        let radius = radius.max(THINNEST);
        if self.length() < THINNEST {
            return Ok(vec![self.disc(radius, true)]);
        }
        site::admit(&[Polygon::new(self.line.clone(), Vec::new())])?;
        let strip = self.line.buffer_with_style(BufferStyle::new(radius).line_cap(LineCap::Square));
        Ok(strip.iter().map(|polygon| self.frame.to_rings(polygon)).collect())
    }

    /// The polygon round the circle about its start, or else the one inside that circle.
    pub fn disc(&self, radius: f64, round_it: bool) -> Rings {
        let sides = (PI / (radius / (radius + SAG)).acos()).ceil().clamp(8.0, 360.0) as u32;
        let reach = if round_it { radius / (PI / f64::from(sides)).cos() } else { radius };
        let corner = |n| self.line[0] + toward(TAU * f64::from(n) / f64::from(sides)) * reach;
        vec![(0..sides).map(|n| self.frame.to_position(corner(n))).collect()]
    }
}

/// The feature's `radius` in metres, or 0.
pub(super) fn radius(feature: &Feature) -> Result<f64> {
    let Some(text) = feature.label.attribute("radius") else { return Ok(0.0) };
    let radius = text.trim_end_matches('m').trim().parse().ok();
    radius.filter(|radius| (0.0..=WIDEST).contains(radius)).ok_or_else(|| {
        Error::bad_input(format!(
            "{} has the radius {}; give metres within the limits 0 to {WIDEST}",
            feature.describe(),
            quoted(text)
        ))
    })
}
