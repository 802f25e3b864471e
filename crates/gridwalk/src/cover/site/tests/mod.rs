//! Every plan here has passed the independent check, since `SiteCover::run` returns no other.

mod bounds;
mod budgets;
mod docks;
mod fields;
mod figures;
mod flights;
mod jobs;
mod margins;
mod options;
mod patterns;
mod queues;
mod random;
mod rooms;
mod routes;
mod shapes;
mod terrains;
mod tracks;
mod twins;
mod work_radius;

use geo::{Coord, Line};

use crate::geometry::Vector;
use crate::plan::{Body, SitePlan};
use crate::{Area, Effort, Leg, LegKind, Plan, Position, Robot, Search, Site, SiteCover};
use crate::{SiteSummary, Summary};

fn at(x: f64, y: f64) -> Position {
    Position::new(x, y).unwrap()
}

fn rectangle(left: f64, bottom: f64, right: f64, top: f64) -> Area {
    Area::rectangle(at(left, bottom), at(right, top))
}

fn floor(width: f64, height: f64, obstacles: &[Area]) -> Site {
    Site::from_areas(&[rectangle(0.0, 0.0, width, height)], &[], obstacles).unwrap()
}

/// 8 × 4 m, parted at x = 4 by a wall 5 cm thick with a door of this width.
fn two_rooms(door: f64) -> Site {
    floor(8.0, 4.0, &[rectangle(4.0, 0.0, 4.05, 1.0), rectangle(4.0, 1.0 + door, 4.05, 4.0)])
}

/// A tool of 0.4 m that starts at 1,2.
fn job() -> SiteCover {
    SiteCover::exact(0.4).robot(Robot::at(at(1.0, 2.0)))
}

fn quick() -> Search<'static> {
    Search::new().effort(Effort::Fast).threads(1)
}

fn summary(plan: &Plan) -> &SiteSummary {
    let Summary::Site(summary) = plan.summary() else { panic!("not a plan on a site") };
    summary
}

fn legs(plan: &Plan) -> impl Iterator<Item = &Leg> {
    plan.site_routes().iter().flat_map(|route| route.legs())
}

/// The straight steps of the legs of one kind.
fn steps(plan: &Plan, kind: LegKind) -> impl Iterator<Item = Coord> {
    let pairs =
        legs(plan).filter(move |leg| leg.kind() == kind).flat_map(|leg| leg.points().windows(2));
    pairs.map(|pair| Coord { x: pair[1].x() - pair[0].x(), y: pair[1].y() - pair[0].y() })
}

/// The steps of the legs that are `wanted`, in driving order.
fn lines(plan: &Plan, wanted: impl Fn(&Leg) -> bool) -> Vec<Line> {
    let pairs = legs(plan).filter(|leg| wanted(leg)).flat_map(|leg| leg.points().windows(2));
    pairs.map(|it| Line::new((it[0].x(), it[0].y()), (it[1].x(), it[1].y()))).collect()
}

fn body(plan: &Plan) -> &SitePlan {
    let Body::Site(body) = &plan.body else { panic!("not a plan on a site") };
    body
}

/// What the check says of `plan` after an `edit`: nothing if it passes.
fn fault(site: &Site, plan: &Plan, edit: impl FnOnce(&mut SitePlan)) -> String {
    let mut edited = body(plan).clone();
    edit(&mut edited);
    let checked = crate::check(&site.clone().into(), &Plan::new(Body::Site(edited)));
    checked.err().map(|error| error.to_string()).unwrap_or_default()
}

fn metres(plan: &Plan, kind: LegKind) -> f64 {
    steps(plan, kind).map(Vector::norm).sum()
}

fn last_point(plan: &Plan) -> Position {
    *legs(plan).last().unwrap().points().last().unwrap()
}

fn warns(plan: &Plan, words: &str) -> bool {
    plan.warnings().iter().any(|warning| warning.contains(words))
}

/// The word of a message that follows `words`.
fn word_after(message: &str, words: &str) -> String {
    let (_, rest) = message.rsplit_once(words).unwrap_or_else(|| panic!("{message}"));
    rest.split_whitespace().next().unwrap().to_owned()
}
