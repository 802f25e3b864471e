//! ISOXML (ISO 11783-10) 3 and 4: the fields of a task data set, their obstacles and AB lines.

use std::collections::BTreeSet;
use std::mem::take;

use super::layer::nest;
use crate::error::{Error, Result};
use crate::geometry::toward;
use crate::read::field::{Feature, Field, Numbers, Rings, Role, closed};
use crate::read::input::Input;
use crate::read::text::quoted;
use crate::read::xml::{self, Handler, Tag};
use crate::site::{Frame, Label};
use crate::warning::WarningKind;
use crate::{AbLine, Position};

/// The types of a polygon, `PLN`.
const BOUNDARY: u32 = 1;
const MAIN_FIELD: u32 = 9;
/// Water, a building, an obstacle and a windbreak.
const FORBIDDEN: [u32; 4] = [3, 4, 6, 12];
/// A road and a buffer zone.
const DOUBTFUL: [u32; 2] = [5, 11];
/// The types of a line, `LSG`.
const OUTLINE: u32 = 1;
const HOLE: u32 = 2;
const GUIDANCE: u32 = 5;
const FENCE: u32 = 7;
const OBSTACLE_LINE: u32 = 9;
/// The type of a point, `PNT`.
const OBSTACLE_POINT: u32 = 5;
/// The types of a pattern, `GPN`.
const AB: u32 = 1;
const A_AND_HEADING: u32 = 2;
const CURVE: u32 = 3;
/// The metres from A to B, where a pattern gives only a heading.
const AB_LENGTH: f64 = 100.0;

pub(crate) fn shows(input: &Input<'_>) -> bool {
    matches!(xml::root(input.words()).as_deref(), Some("ISO11783_TaskData" | "XFC"))
}

pub(crate) fn read(input: &Input<'_>) -> Result<Field> {
    let mut reader = TaskData { field: Field::new(Numbers::Degrees), ..TaskData::default() };
    reader.field.of_parcels = true;
    xml::walk_whole(input.text()?, &mut reader)?;
    // An external file is named after the element that it holds.
    for name in take(&mut reader.external).iter().filter(|name| name.starts_with("PFD")) {
        let path = input.beside(&format!("{name}.XML")).ok_or_else(|| {
            Error::bad_input(format!(
                "its fields are in {name}.XML, which is not there; copy the whole folder"
            ))
        })?;
        input.open_other(&path, |other| xml::walk_whole(other.text()?, &mut reader))?;
    }
    if reader.doubtful > 0 {
        reader.field.warnings.add(
            WarningKind::Assumed,
            format!(
                "roads and buffer zones are worked where they lie on a field: {} in all",
                reader.doubtful
            ),
        );
    }
    if reader.empty_points > 0 {
        let message =
            format!("points with no position are ignored: {} in all", reader.empty_points);
        reader.field.warnings.add(WarningKind::Ignored, message);
    }
    Ok(reader.field)
}

/// The type, the name and the other facts of an open `PLN`, `LSG` or `GPN`.
#[derive(Default)]
struct Part {
    kind: u32,
    name: Option<String>,
    /// A line's width in millimetres, or a pattern's heading in degrees from north.
    figure: Option<f64>,
}

impl Part {
    fn of(tag: &Tag<'_>, kind: &str, figure: &str) -> Self {
        let number = |key| tag.attribute(key)?.trim().parse::<f64>().ok().filter(|n| n.is_finite());
        let name = tag.attribute("B").filter(|name| !name.trim().is_empty());
        Self { kind: number(kind).unwrap_or(0.0) as u32, name, figure: number(figure) }
    }

    /// Its geometry is still to be added.
    fn obstacle(&self) -> Feature {
        let label = Label { name: self.name.clone(), attributes: Vec::new() };
        Feature { role: Role::Exclusion, label, ..Feature::default() }
    }
}

#[derive(Default)]
struct TaskData {
    field: Field,
    external: BTreeSet<String>,
    doubtful: usize,
    empty_points: usize,
    /// AgOpenGPS exports its lines as it stores them, as the edges of passes.
    lines_are_edges: bool,
    parcel: Feature,
    /// It stands for the boundary where there is none.
    main_field: Vec<Rings>,
    polygon: Part,
    pattern: Part,
    line: Part,
    /// The lines of the open polygon.
    rings: Vec<(Part, Vec<Position>)>,
    points: Vec<Position>,
}

/// The names of the open elements, without the root.
fn below_root(path: &[String]) -> Vec<&str> {
    path.iter().skip(1).map(String::as_str).collect()
}

impl Handler for TaskData {
    fn open(&mut self, path: &[String], tag: &Tag<'_>) -> Result<()> {
        match below_root(path)[..] {
            [] => {
                let maker = tag.attribute("ManagementSoftwareManufacturer").unwrap_or_default();
                self.lines_are_edges |= maker.trim().eq_ignore_ascii_case("AgOpenGPS");
            }
            ["XFR"] => drop(self.external.insert(external_name(tag)?)),
            ["PFD"] => {
                let keys =
                    [("name", "C"), ("id", "A"), ("code", "B"), ("customer", "E"), ("farm", "F")];
                let values = keys
                    .iter()
                    .filter_map(|&(key, letter)| Some((key.into(), tag.attribute(letter)?)));
                self.parcel.label = Label::of(values.collect());
            }
            ["PFD", "PLN"] => self.polygon = Part::of(tag, "A", "C"),
            ["PFD", "GGP", "GPN"] => self.pattern = Part::of(tag, "C", "G"),
            ["PFD", .., "LSG"] => (self.line, self.points) = (Part::of(tag, "A", "C"), Vec::new()),
            ["PFD", "PNT"] => {
                let point = Part::of(tag, "A", "E");
                if point.kind == OBSTACLE_POINT {
                    let lines = vec![Vec::from_iter(self.position(tag)?)];
                    self.field.add(Feature { lines, ..point.obstacle() })?;
                }
            }
            ["PFD", "LSG", "PNT"]
                if ![GUIDANCE, FENCE, OBSTACLE_LINE].contains(&self.line.kind) => {}
            // A pivot is of no use here, so its points may be anywhere.
            ["PFD", "GGP", "GPN", "LSG", "PNT"]
                if ![AB, A_AND_HEADING, CURVE].contains(&self.pattern.kind) => {}
            ["PFD", "LSG", "PNT"]
            | ["PFD", "PLN", "LSG", "PNT"]
            | ["PFD", "GGP", "GPN", "LSG", "PNT"] => {
                let position = self.position(tag)?;
                self.points.extend(position);
            }
            _ => {}
        }
        Ok(())
    }

    fn close(&mut self, path: &[String], _: &str) -> Result<()> {
        match below_root(path)[..] {
            ["PFD"] => {
                let (mut parcel, main_field) = (take(&mut self.parcel), take(&mut self.main_field));
                if parcel.polygons.is_empty() {
                    parcel.polygons = main_field;
                }
                self.field.add(parcel)?;
            }
            ["PFD", "PLN"] => self.close_polygon()?,
            ["PFD", "PLN", "LSG"] => {
                self.rings.push((take(&mut self.line), take(&mut self.points)));
            }
            ["PFD", "LSG"] => self.close_line()?,
            ["PFD", "GGP", "GPN", "LSG"] => self.close_pattern(),
            _ => {}
        }
        Ok(())
    }
}

impl TaskData {
    fn close_polygon(&mut self) -> Result<()> {
        let has_outline = self.rings.iter().any(|(line, _)| line.kind == OUTLINE);
        let is_ground = [BOUNDARY, MAIN_FIELD].contains(&self.polygon.kind);
        let (mut outlines, mut holes) = (Vec::new(), Vec::new());
        for (mut line, points) in take(&mut self.rings) {
            line.name = line.name.or_else(|| self.polygon.name.clone());
            match line.kind {
                HOLE => holes.push(closed(points)),
                // A polygon's lines are rings, whether or not they repeat their first corner.
                OBSTACLE_LINE => self.add_barrier(&line, closed(points))?,
                FENCE if has_outline || !(is_ground || FORBIDDEN.contains(&self.polygon.kind)) => {
                    self.add_barrier(&line, points)?;
                }
                // A tramline or a drain is no edge of the ground.
                kind if has_outline && kind > HOLE => {}
                _ => outlines.push(closed(points)),
            }
        }
        let (polygons, strays) = nest(outlines, holes)?;
        let mut forbidden: Vec<Rings> = strays.into_iter().map(|ring| vec![ring]).collect();
        match self.polygon.kind {
            BOUNDARY => self.parcel.polygons.extend(polygons),
            MAIN_FIELD => self.main_field.extend(polygons),
            kind if FORBIDDEN.contains(&kind) => forbidden.extend(polygons),
            kind => {
                self.doubtful += usize::from(DOUBTFUL.contains(&kind));
                forbidden.clear();
            }
        }
        // Some terminals write a boundary's hole as a polygon of its own.
        self.field.add(Feature { polygons: forbidden, ..self.polygon.obstacle() })
    }

    fn close_line(&mut self) -> Result<()> {
        let (line, points) = (take(&mut self.line), take(&mut self.points));
        match (line.kind, &points[..]) {
            (GUIDANCE, _) => self.add_ab_line(line.name, points),
            (FENCE | OBSTACLE_LINE, _) => self.add_barrier(&line, points)?,
            _ => {}
        }
        Ok(())
    }

    /// A fence or an obstacle line, at its width.
    fn add_barrier(&mut self, line: &Part, points: Vec<Position>) -> Result<()> {
        let mut feature = line.obstacle();
        let radius = line.figure.map(|width| ("radius".into(), (width / 2000.0).to_string()));
        feature.label.attributes.extend(radius);
        self.field.add(Feature { lines: vec![points], is_fence: line.kind == FENCE, ..feature })
    }

    fn add_ab_line(&mut self, name: Option<String>, points: Vec<Position>) {
        self.parcel.ab_lines.extend(AbLine::new(name, points, self.lines_are_edges));
    }

    fn close_pattern(&mut self) {
        let points = match (self.pattern.kind, &self.points[..], self.pattern.figure) {
            (AB, &[a, .., b], _) => vec![a, b],
            (CURVE, points, _) => points.to_vec(),
            (A_AND_HEADING, &[a, ..], Some(heading)) => {
                let ahead = toward((90.0 - heading).to_radians()) * AB_LENGTH;
                vec![a, Frame::Around { lon: a.0, lat: a.1 }.to_position(ahead)]
            }
            (AB | A_AND_HEADING, ..) => return,
            _ => return self.parcel.pivots += 1,
        };
        let name = self.pattern.name.take().or(self.line.name.take());
        self.add_ab_line(name, points);
    }

    /// None for a point that a terminal saved while it had no fix.
    fn position(&mut self, tag: &Tag<'_>) -> Result<Option<Position>> {
        if let Some(file) = tag.attribute("J") {
            return Err(Error::bad_input(format!(
                "points are kept in the binary file {}, which gridwalk does not read; export them as XML",
                quoted(&format!("{file}.BIN"))
            )));
        }
        if ["C", "D"].iter().all(|key| tag.attribute(key).is_none_or(|text| text.trim().is_empty()))
        {
            self.empty_points += 1;
            return Ok(None);
        }
        Position::degrees(tag.degrees("D")?, tag.degrees("C")?).map(Some)
    }
}

/// Three capitals and five digits, so that it names a file in the same folder.
fn external_name(tag: &Tag<'_>) -> Result<String> {
    let name = tag.attribute("A").unwrap_or_default();
    let fits = |(at, letter): (usize, u8)| {
        if at < 3 { letter.is_ascii_uppercase() } else { letter.is_ascii_digit() }
    };
    if name.len() == 8 && name.bytes().enumerate().all(fits) {
        return Ok(name);
    }
    Err(Error::bad_input(format!(
        "an XFR names {}; the name of an external file is three capitals and five digits",
        quoted(&name)
    )))
}
