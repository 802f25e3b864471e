//! What a detour keeps away from, as any transit does: the edges, and the stripes but along them.

use geo::{Coord, Line, MultiPolygon};

use crate::geometry::{EdgeIndex, Vector, distance_to, segments, skew};
use crate::machine::Segment;
use crate::plan::SiteJob;
use crate::plan::rules::SLACK;
use crate::{LegKind, Pattern, Site, SiteRoute};

/// In lane spacings. A shorter step is a turn or a patch, and no stripe.
const SHORTEST_STRIPE: f64 = 4.0;
/// In lane spacings: how far a transit may cut into the ends of the stripes, as a turn does.
const RIM: f64 = 0.5;
/// In radians: a step this near to a stripe's direction runs along it.
const ALONG: f64 = 0.01;
/// The most points of one step that are tested.
const MOST_SAMPLES: f64 = 16.0;

pub(super) struct TransitRules {
    walls: EdgeIndex,
    /// How far from them the body's centre is to stay.
    berth: f64,
    stripes: EdgeIndex,
    spacing: f64,
}

impl TransitRules {
    pub fn apply(job: &SiteJob, site: &Site) -> bool {
        job.transit_clearance > 0.0 || has_stripes(job, site)
    }

    pub fn new(job: &SiteJob, site: &Site, free: &MultiPolygon, routes: &[SiteRoute]) -> Self {
        let (machine, mut stripes) = (job.machine(), Vec::new());
        let spacing = machine.tool.spacing();
        let legs = routes.iter().flat_map(|route| &route.legs);
        for leg in legs.filter(|leg| leg.kind == LegKind::Lane && has_stripes(job, site)) {
            let points: Vec<_> =
                leg.points.iter().map(|&point| site.frame.to_metres(point)).collect();
            stripes.extend(
                segments(&points).filter(|step| step.delta().norm() > SHORTEST_STRIPE * spacing),
            );
        }
        let inner = |stripe: Line| {
            let inset = stripe.delta().unit() * (RIM + 0.5) * spacing;
            (Line::new(stripe.start + inset, stripe.end - inset), ())
        };
        let has_berth = job.transit_clearance > 0.0;
        Self {
            walls: if has_berth {
                EdgeIndex::of(free)
            } else {
                EdgeIndex::of(&MultiPolygon::empty())
            },
            berth: machine.footprint.standoff() + job.transit_clearance,
            stripes: EdgeIndex::new(stripes.into_iter().map(inner)),
            spacing,
        }
    }

    /// Whether a robot may stand aside there.
    pub fn has_room(&self, at: Coord) -> bool {
        self.room(at) >= self.berth
    }

    /// A path to or from a lap is near the edge at that end, and comes no nearer.
    pub fn allow(&self, path: &[Segment]) -> bool {
        let Some((first, last)) = path.first().zip(path.last()) else { return true };
        let least = self.berth.min(self.room(first.from.at)).min(self.room(last.end().at)) - SLACK;
        path.iter().all(|step| {
            let count = (2.0 * step.length / self.spacing).ceil().min(MOST_SAMPLES);
            (0..count as u32).all(|number| {
                let at = step.part(0.0, step.length * (f64::from(number) + 0.5) / count).end().at;
                let crosses = |(stripe, ()): (Line, ())| {
                    distance_to(stripe, at) <= self.spacing / 2.0 + SLACK
                        && skew(stripe.delta().heading(), step.from.heading) > ALONG
                };
                self.room(at) >= least && !self.stripes.nearest(at).is_some_and(crosses)
            })
        })
    }

    fn room(&self, at: Coord) -> f64 {
        self.walls.nearest(at).map_or(f64::INFINITY, |(wall, ())| distance_to(wall, at))
    }
}

fn has_stripes(job: &SiteJob, site: &Site) -> bool {
    !job.flying && job.pattern_on(site) == Pattern::Stripes
}
