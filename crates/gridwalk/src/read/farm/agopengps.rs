//! AgOpenGPS field folders: the outline, its obstacles and the AB lines. Any one file stands for all.

use std::iter::Peekable;

use geo::Coord;

use crate::error::{Error, Result};
use crate::geometry::{Vector, shifted, toward};
use crate::read::field::{Feature, Field, Numbers, Role, closed};
use crate::read::input::Input;
use crate::read::text::{filled_lines, quoted};
use crate::site::Label;
use crate::warning::{WarningKind, Warnings};
use crate::{AbLine, Position};

/// A file's name, and the lines of which one marks it.
type Part = (&'static str, &'static [&'static str]);

const FIELD: Part = ("Field.txt", &["$FieldDir"]);
const BOUNDARY: Part = ("Boundary.txt", &["$Boundary"]);
const TRACKS: Part = ("TrackLines.txt", &["$TrackLines", TWO_TOOLS]);
/// Version 5 has these two in place of the tracks.
const OLD_LINES: Part = ("ABLines.txt", &[]);
const OLD_CURVES: Part = ("CurveLines.txt", &["$CurveLines"]);
pub(crate) const FILES: [&str; 5] = [FIELD.0, BOUNDARY.0, TRACKS.0, OLD_LINES.0, OLD_CURVES.0];
/// Under this mark, each track ends with two more lines.
const TWO_TOOLS: &str = "$TwolTracks";
const OTHER_MARKS: &[&str] = &["$Headland", "$HeadLines", "$RecPath"];
/// The modes of the tracks that are no curves.
const AB_MODE: usize = 2;
const PIVOT_MODE: usize = 64;
/// The metres from A to B, where a line has only a heading.
const AB_LENGTH: f64 = 100.0;

fn has_mark(text: &str, marks: &[&str]) -> bool {
    let is_mark = |line: &str| marks.iter().any(|mark| line.trim().eq_ignore_ascii_case(mark));
    filled_lines(text).take(2).any(|(_, line)| is_mark(line))
}

pub(crate) fn shows(input: &Input<'_>) -> bool {
    let marks = [FIELD.1, BOUNDARY.1, TRACKS.1, OLD_CURVES.1, OTHER_MARKS];
    has_mark(input.words(), &marks.concat())
}

pub(crate) fn read(input: &Input<'_>) -> Result<Field> {
    let missing = |name: &str| {
        Error::bad_input(format!(
            "this is part of an AgOpenGPS field, whose {name} is not there; copy the whole folder"
        ))
    };
    let (plane, name) =
        parse(input, FIELD, |file| plane(file.text()?))?.ok_or_else(|| missing(FIELD.0))?;
    let rings = parse(input, BOUNDARY, |file| rings(file.text()?, plane))?
        .ok_or_else(|| missing(BOUNDARY.0))?;
    let mut field = Field::new(Numbers::Degrees);
    let Tracks { ab_lines, pivots } = guidance(input, plane, &mut field.warnings)?;

    let folder = input.path.parent().and_then(|folder| folder.file_name());
    let folder = folder
        .map(|name| name.to_string_lossy().into_owned())
        .filter(|name| !name.to_lowercase().ends_with(".zip"));
    let label = Label::of(folder.or(name).map(|name| ("name".into(), name)).into_iter().collect());
    let mut rings = rings.into_iter();
    let mut ground = Vec::from_iter(rings.next().map(|(_, outline)| outline));
    for (drive_through, ring) in rings {
        ground.extend(drive_through.then(|| ring.clone()));
        let role = if drive_through { Role::Navigation } else { Role::Exclusion };
        field.add(Feature { role, polygons: vec![vec![ring]], ..Feature::default() })?;
    }
    field.add(Feature { label, polygons: vec![ground], ab_lines, pivots, ..Feature::default() })?;
    Ok(field)
}

/// Parses the file with this name and mark, which may be `input` itself under another name.
fn parse<T>(
    input: &Input<'_>,
    (name, marks): Part,
    parse: impl FnOnce(&Input<'_>) -> Result<T>,
) -> Result<Option<T>> {
    if has_mark(input.words(), marks) {
        return parse(input).map(Some);
    }
    input.beside(name).map(|path| input.open_other(&path, parse)).transpose()
}

#[derive(Default)]
struct Tracks {
    ab_lines: Vec<AbLine>,
    pivots: usize,
}

fn guidance(input: &Input<'_>, plane: Plane, warnings: &mut Warnings) -> Result<Tracks> {
    /// AgOpenGPS makes these files before it has anything to put in them.
    fn text<'a>(file: &'a Input<'_>) -> Result<&'a str> {
        if file.is_empty() { Ok("") } else { file.text() }
    }
    if let Some(tracks) = parse(input, TRACKS, |file| tracks(text(file)?, plane))? {
        return Ok(tracks);
    }
    let ab_lines =
        parse(input, OLD_LINES, |file| old_lines(text(file)?, plane))?.unwrap_or_default();
    if !ab_lines.is_empty() {
        let message = "the lines of ABLines.txt are taken as the edges of passes, as AgOpenGPS has them from version 5.8 on";
        warnings.add(WarningKind::Assumed, message);
    }
    let curves = parse(input, OLD_CURVES, |file| old_curves(text(file)?, plane))?;
    Ok(Tracks { ab_lines: [ab_lines, curves.unwrap_or_default()].concat(), pivots: 0 })
}

/// AgOpenGPS's own plane about the field's first fix.
#[derive(Clone, Copy)]
struct Plane(Position);

impl Plane {
    fn position(self, Coord { x: easting, y: northing }: Coord) -> Result<Position> {
        let series = |latitude: f64, terms: &[(f64, f64)]| -> f64 {
            terms.iter().map(|(metres, n)| metres * (n * latitude.to_radians()).cos()).sum()
        };
        let Position(lon, lat) = self.0;
        let north = [(111_132.92, 0.0), (-559.82, 2.0), (1.175, 4.0), (-0.0023, 6.0)];
        let lat = lat + northing / series(lat, &north);
        let east = [(111_412.84, 1.0), (-93.5, 3.0), (0.118, 5.0)];
        Position::degrees(lon + easting / series(lat, &east), lat)
    }

    /// A stored line, which is the edge of a pass. None if its ends are the same.
    fn ab_line(self, name: &str, points: &[Coord]) -> Result<Option<AbLine>> {
        let points = points.iter().map(|&at| self.position(at)).collect::<Result<_>>()?;
        Ok(AbLine::new(Some(name.trim().into()), points, true))
    }
}

/// A line of `N` numbers. With decimal commas it has twice as many parts.
fn numbers<const N: usize>(line: &str) -> Option<[f64; N]> {
    let parts: Vec<_> =
        line.trim_end_matches(',').split(',').take(2 * N + 1).map(str::trim).collect();
    let size = [1, 2].into_iter().find(|size| parts.len() == size * N)?;
    let numbers: Option<Vec<_>> =
        parts.chunks(size).map(|part| part.join(".").parse().ok()).collect();
    numbers?.try_into().ok()
}

/// Whether the line of this number is the last, and has no line end. AgOpenGPS ends every line.
fn is_open(text: &str, number: usize) -> bool {
    text.bytes().filter(|&byte| byte == b'\n').count() < number
}

fn cut_short() -> Error {
    Error::bad_input(
        "the file ends within this line, so it seems cut short; copy it again, or end the line if it is whole",
    )
}

/// The plane, and the name that the field had at first.
fn plane(text: &str) -> Result<(Plane, Option<String>)> {
    let after = |mark: &str| {
        filled_lines(text).skip_while(|(_, line)| !line.trim().eq_ignore_ascii_case(mark)).nth(1)
    };
    if let Some((number, _)) =
        after("$Offsets").filter(|(_, line)| line.contains(|c| ('1'..='9').contains(&c)))
    {
        let message = "the field is from an old AgOpenGPS, and in UTM; give its Field.kml, or save it in a new one";
        return Err(Error::bad_input(message).on_line(number));
    }
    let fix = after("StartFix").and_then(|(_, line)| numbers(line));
    if let Some((number, line)) = after("StartFix").filter(|&(number, _)| is_open(text, number)) {
        /// A longitude with this many decimals is true to a centimetre, whatever followed them.
        const DECIMALS: usize = 7;
        let has_decimals = line.contains('.') || line.matches(',').count() == 3;
        let last = line.rsplit(',').next().filter(|_| has_decimals).unwrap_or_default();
        let decimals =
            if line.contains('.') { last.split_once('.').map_or("", |it| it.1) } else { last };
        if decimals.len() < DECIMALS {
            return Err(cut_short().on_line(number));
        }
    }
    let [lat, lon] = fix.ok_or_else(|| {
        Error::bad_input("no latitude,longitude follows `StartFix`; save the field again")
    })?;
    let name = after("$FieldDir").map(|(_, name)| name.trim().to_owned());
    Ok((Plane(Position::degrees(lon, lat)?), name))
}

/// The lines after the mark, for one that expects a certain thing of each.
struct Lines<I: Iterator>(Peekable<I>);

fn lines(text: &str) -> Lines<impl Iterator<Item = (usize, &str)>> {
    let mut lines = filled_lines(text).peekable();
    lines.next_if(|(_, line)| line.trim().starts_with('$'));
    Lines(lines)
}

impl<'a, I: Iterator<Item = (usize, &'a str)>> Lines<I> {
    fn expect<T>(&mut self, what: &str, parse: impl FnOnce(&'a str) -> Option<T>) -> Result<T> {
        let (number, line) = self.0.next().ok_or_else(|| {
            Error::bad_input(format!("the file ends where {what} should follow; copy it again"))
        })?;
        parse(line.trim()).ok_or_else(|| {
            Error::bad_input(format!("{} is not {what}; save the field again", quoted(line)))
                .on_line(number)
        })
    }

    fn flag(&mut self) -> Option<bool> {
        let flag = |line: &str| line.trim().to_ascii_lowercase().parse().ok();
        self.0.next_if(|(_, line)| flag(line).is_some()).and_then(|(_, line)| flag(line))
    }

    fn count(&mut self) -> Result<usize> {
        self.expect("a whole number", |line| line.parse().ok())
    }

    fn point(&mut self) -> Result<Coord> {
        self.expect("an easting and a northing", |line| {
            numbers::<3>(line).map(|[e, n, _]| [e, n]).or_else(|| numbers(line)).map(Coord::from)
        })
    }

    fn position(&mut self, plane: Plane) -> Result<Position> {
        let number = self.0.peek().map_or(0, |&(number, _)| number);
        plane.position(self.point()?).map_err(|error| error.on_line(number))
    }
}

/// Each ring, with whether it may be driven through.
fn rings(text: &str, plane: Plane) -> Result<Vec<(bool, Vec<Position>)>> {
    // A last corner that has lost its heading may have lost digits of its northing too.
    if let Some((number, line)) = filled_lines(text).last()
        && is_open(text, number)
        && line.contains(',')
        && numbers::<3>(line).is_none()
    {
        return Err(cut_short().on_line(number));
    }
    let (mut lines, mut rings) = (lines(text), Vec::new());
    while lines.0.peek().is_some() {
        // Old files have two flags, or none.
        let (drive_through, _) = (lines.flag(), lines.flag());
        let ring = (0..lines.count()?).map(|_| lines.position(plane)).collect::<Result<_>>()?;
        rings.push((drive_through == Some(true), closed(ring)));
    }
    Ok(rings)
}

/// The direction of a heading in radians clockwise from north.
fn ahead(heading: f64) -> Coord {
    toward(std::f64::consts::FRAC_PI_2 - heading)
}

fn tracks(text: &str, plane: Plane) -> Result<Tracks> {
    let (mut lines, mut found) = (lines(text), Tracks::default());
    let trailing_lines = if has_mark(text, &[TWO_TOOLS]) { 2 } else { 0 };
    while let Some((number, name)) = lines.0.next() {
        let [heading] = lines.expect("a heading", numbers)?;
        let (a, b) = (lines.point()?, lines.point()?);
        // A nudge moves the line to the right.
        let [nudge] = lines.expect("a nudge", numbers)?;
        let (mode, _) = (lines.count()?, lines.flag());
        let curve = (0..lines.count()?).map(|_| lines.point()).collect::<Result<Vec<_>>>()?;
        (0..trailing_lines)
            .try_for_each(|_| lines.expect("the second tool's setting", |_| Some(())))?;
        let points = match mode {
            AB_MODE => {
                let b = if a == b { a + ahead(heading) * AB_LENGTH } else { b };
                [a, b].map(|end| end - ahead(heading).left() * nudge).to_vec()
            }
            PIVOT_MODE => {
                found.pivots += 1;
                continue;
            }
            _ => shifted(&curve, Coord { x: 0.0, y: -nudge }),
        };
        found.ab_lines.extend(plane.ab_line(name, &points).map_err(|error| error.on_line(number))?);
    }
    Ok(found)
}

/// Each row is a name, a heading in degrees, an easting and a northing.
fn old_lines(text: &str, plane: Plane) -> Result<Vec<AbLine>> {
    let (mut lines, mut found) = (lines(text), Vec::new());
    while lines.0.peek().is_some() {
        found.extend(lines.expect("a name, a heading, an easting and a northing", |line| {
            let (name, rest) = line.split_once(',')?;
            let [heading, east, north] = numbers(rest)?;
            let a = Coord { x: east, y: north };
            plane.ab_line(name, &[a, a + ahead(heading.to_radians()) * AB_LENGTH]).ok()
        })?);
    }
    Ok(found)
}

/// Each is a name, a heading, a count and its points.
fn old_curves(text: &str, plane: Plane) -> Result<Vec<AbLine>> {
    let (mut lines, mut found) = (lines(text), Vec::new());
    while let Some((number, name)) = lines.0.next() {
        lines.expect("a heading", numbers::<1>)?;
        let curve = (0..lines.count()?).map(|_| lines.point()).collect::<Result<Vec<_>>>()?;
        found.extend(plane.ab_line(name, &curve).map_err(|error| error.on_line(number))?);
    }
    Ok(found)
}
