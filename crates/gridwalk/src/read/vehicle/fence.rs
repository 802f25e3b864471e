//! Autopilots' fences, and Mission Planner's polygons. All have the latitude first.

use geo::Coord;

use crate::Position;
use crate::error::{Error, Result};
use crate::limits::{self, setting_within};
use crate::read::field::{Feature, Field, Numbers, Path, Role, bounds, closed};
use crate::read::input::Input;
use crate::read::text::{filled_lines, quoted};
use crate::warning::WarningKind;

/// How far round all that is drawn the outside of an inclusion fence is forbidden, in degrees.
const OUTSIDE: f64 = 0.01;
const WAYPOINT: u32 = 16;
const INCLUSION_CORNER: u32 = 5001;
const EXCLUSION_CORNER: u32 = 5002;
const INCLUSION_CIRCLE: u32 = 5003;
const EXCLUSION_CIRCLE: u32 = 5004;
const HOME_CIRCLE: u32 = 5005;

pub(super) const FOLLOWS_HOME: &str =
    "a circle of the fence follows the vehicle's home, and is taken about the planned one";

/// Rings that a vehicle has to stay inside, and those that it has to stay out of.
#[derive(Default)]
pub(super) struct Fence {
    inclusions: Vec<Vec<Position>>,
    exclusions: Vec<Vec<Position>>,
}

impl Fence {
    pub fn add(&mut self, inclusion: bool, ring: Vec<Position>) {
        if inclusion { &mut self.inclusions } else { &mut self.exclusions }.push(closed(ring));
    }

    pub fn add_circle(&mut self, inclusion: bool, centre: Position, radius: f64) -> Result<()> {
        setting_within("radius", radius, 0.01..=50_000.0).map_err(Error::without_setting)?;
        limits::CORNERS.admit(360 * (self.inclusions.len() + self.exclusions.len()) as u64)?;
        self.add(
            inclusion,
            Path::new(&[centre], Numbers::Degrees).disc(radius, !inclusion).concat(),
        );
        Ok(())
    }

    /// `surveys` are the work, and the fence may be crossed. With none, the fence is the work.
    pub fn into_field(self, surveys: Vec<Feature>) -> Result<Field> {
        let mut field = Field::new(Numbers::Degrees);
        let drawn = surveys.iter().flat_map(|survey| survey.polygons.iter().flatten());
        let all = bounds(drawn.chain(&self.inclusions).flatten()).ok_or_else(|| {
            Error::bad_input(
                "the file has no survey and no inclusion fence; draw one round the ground",
            )
        })?;
        let margin = Coord { x: OUTSIDE, y: OUTSIDE };
        let outside = geo::Rect::new(all.min() - margin, all.max() + margin).to_polygon();
        let outside: Vec<_> =
            outside.exterior().0.iter().map(|c| Position(c.x, c.y.clamp(-90.0, 90.0))).collect();
        let shape = |role, rings| Feature { role, polygons: vec![rings], ..Feature::default() };
        if let Some(first) = self.inclusions.first() {
            let role = if surveys.is_empty() { Role::Work } else { Role::Navigation };
            field.add(shape(role, vec![first.clone()]))?;
        }
        if self.inclusions.len() > 1 {
            field.warnings.add(WarningKind::Assumed, format!(
                "only the ground inside all {} inclusion fences is used, as in ArduPilot by default",
                self.inclusions.len()
            ));
        }
        let beyond = self.inclusions.into_iter().map(|ring| vec![outside.clone(), ring]);
        let forbidden = beyond.chain(self.exclusions.into_iter().map(|ring| vec![ring]));
        let forbidden = forbidden.map(|rings| shape(Role::Exclusion, rings));
        surveys.into_iter().chain(forbidden).try_for_each(|feature| field.add(feature))?;
        Ok(field)
    }
}

fn rows(text: &str) -> impl Iterator<Item = (usize, &str)> {
    filled_lines(text).filter(|(_, line)| !line.trim_start().starts_with('#'))
}

/// Numbers that blanks part, perhaps with decimal commas.
fn numbers(line: &str) -> Option<Vec<f64>> {
    line.split_whitespace()
        .take(13)
        .map(|word| word.trim_end_matches(',').replace(',', ".").parse().ok())
        .collect()
}

pub(crate) fn shows_points(input: &Input<'_>) -> bool {
    let first: Vec<_> = rows(input.words()).take(3).filter_map(|(_, line)| numbers(line)).collect();
    let are_pairs = first.len() == 3 && first.iter().all(|numbers| numbers.len() == 2);
    // A grid has no fractions.
    let has_fraction = first.iter().flatten().any(|number| number.fract() != 0.0);
    input.words().starts_with("#saved by") || (are_pairs && has_fraction)
}

/// A `.poly`, or an old fence, whose first position is a return point.
pub(crate) fn read_points(input: &Input<'_>) -> Result<Field> {
    let corner = |(number, line): (usize, &str)| {
        match numbers(line).as_deref() {
            Some(&[lat, lon]) => Position::degrees(lon, lat),
            _ => Err(Error::bad_input(format!(
                "{} is no corner; write the latitude, a space and the longitude",
                quoted(line)
            ))),
        }
        .map_err(|error| error.on_line(number))
    };
    let mut ring = rows(input.text()?).map(corner).collect::<Result<Vec<_>>>()?;
    let is_fence =
        input.extension() == "fen" || (ring.get(1) == ring.last() && ring.first() != ring.last());
    if is_fence && !ring.is_empty() {
        let mut fence = Fence::default();
        fence.add(true, ring.split_off(1));
        return fence.into_field(Vec::new());
    }
    let mut field = Field::new(Numbers::Degrees);
    if input.extension() != "poly" && !input.words().starts_with('#') {
        field
            .warnings
            .add(WarningKind::Assumed, "each line is taken as a latitude, and then a longitude");
    }
    field.add(Feature { polygons: vec![vec![closed(ring)]], ..Feature::default() })?;
    Ok(field)
}

pub(crate) fn shows_items(input: &Input<'_>) -> bool {
    input.words().starts_with("QGC WPL")
}

/// A fence in the rows of a mission.
pub(crate) fn read_items(input: &Input<'_>) -> Result<Field> {
    let (mut fence, mut ring, mut open) = (Fence::default(), Vec::new(), None);
    let (mut home, mut follows_home) = (None, false);
    let short =
        || Error::bad_input("a polygon has fewer corners than its rows say; save the fence again");
    for (number, line) in rows(input.text()?).skip(1) {
        let mut add = || {
            let row = numbers(line).or_else(|| numbers(&line.replace(',', " ")));
            let Some(&[index, _, _, command, figure, _, _, _, lat, lon, _, _]) = row.as_deref()
            else {
                return Err(Error::bad_input("this row is not 12 numbers; save the fence again"));
            };
            match command as u32 {
                command @ (INCLUSION_CORNER | EXCLUSION_CORNER) => {
                    if *open.get_or_insert((command, figure)) != (command, figure) {
                        return Err(short());
                    }
                    ring.push(Position::degrees(lon, lat)?);
                    if ring.len() as f64 == figure {
                        fence.add(command == INCLUSION_CORNER, std::mem::take(&mut ring));
                        open = None;
                    }
                    Ok(())
                }
                command @ (INCLUSION_CIRCLE | EXCLUSION_CIRCLE) => fence.add_circle(
                    command == INCLUSION_CIRCLE,
                    Position::degrees(lon, lat)?,
                    figure,
                ),
                WAYPOINT if index == 0.0 && (lat, lon) != (0.0, 0.0) => {
                    home = Position::degrees(lon, lat).ok();
                    Ok(())
                }
                HOME_CIRCLE => {
                    follows_home = true;
                    let centre = home.ok_or_else(|| Error::bad_input(
                        "this circle is about home, but row 0 gives no home; set the home, and save the fence again",
                    ))?;
                    fence.add_circle(true, centre, figure)
                }
                _ => Ok(()),
            }
        };
        add().map_err(|error| error.on_line(number))?;
    }
    if open.is_some() {
        return Err(short());
    } else if fence.inclusions.is_empty() && fence.exclusions.is_empty() {
        return Err(Error::bad_input("this is a mission, not a map; give the fence, or a polygon"));
    }
    let mut field = fence.into_field(Vec::new())?;
    if follows_home {
        field.warnings.add(WarningKind::Assumed, FOLLOWS_HOME);
    }
    Ok(field)
}
