//! AgOpenGPS field folders: the outline, its obstacles and the AB lines. Any one file stands for all.

use std::iter::Peekable;

use crate::error::{Error, Result};
use crate::read::field::{Feature, Field, Numbers, Role, closed};
use crate::read::input::Input;
use crate::read::text::{filled_lines, quoted};
use crate::site::Label;
use crate::{AbLine, Position};

/// The files that are read, each with the line that marks it.
pub(crate) const FILES: [(&str, &str); 3] =
    [("Field.txt", "$FieldDir"), ("Boundary.txt", "$Boundary"), ("TrackLines.txt", "$TrackLines")];
const OTHER_MARKS: [&str; 3] = ["$Headland", "$HeadLines", "$RecPath"];
/// The mode of a track that is an AB line.
const AB_MODE: usize = 2;

fn has_mark(input: &Input<'_>, mark: &str) -> bool {
    filled_lines(input.words()).take(2).any(|(_, line)| line.trim().eq_ignore_ascii_case(mark))
}

pub(crate) fn shows(input: &Input<'_>) -> bool {
    FILES.iter().map(|(_, mark)| mark).chain(&OTHER_MARKS).any(|mark| has_mark(input, mark))
}

pub(crate) fn read(input: &Input<'_>) -> Result<Field> {
    let missing = |name: &str| {
        Error::bad_input(format!(
            "this is part of an AgOpenGPS field, whose {name} is not there; copy the whole folder"
        ))
    };
    let (plane, name) = parse(input, FILES[0], plane)?.ok_or_else(|| missing(FILES[0].0))?;
    let rings =
        parse(input, FILES[1], |text| rings(text, plane))?.ok_or_else(|| missing(FILES[1].0))?;
    let ab_lines = parse(input, FILES[2], |text| ab_lines(text, plane))?.unwrap_or_default();

    let folder = input.path.parent().and_then(|folder| folder.file_name());
    let folder = folder
        .map(|name| name.to_string_lossy().into_owned())
        .filter(|name| !name.to_lowercase().ends_with(".zip"));
    let label = Label::of(folder.or(name).map(|name| ("name".into(), name)).into_iter().collect());
    let (mut field, mut rings) = (Field::new(Numbers::Degrees), rings.into_iter());
    let mut ground = Vec::from_iter(rings.next().map(|(_, outline)| outline));
    for (drive_through, ring) in rings {
        ground.extend(drive_through.then(|| ring.clone()));
        let role = if drive_through { Role::Navigation } else { Role::Exclusion };
        field.add(Feature { role, polygons: vec![vec![ring]], ..Feature::default() })?;
    }
    field.add(Feature { label, polygons: vec![ground], ab_lines, ..Feature::default() })?;
    Ok(field)
}

/// Parses the file with this name and mark, which may be `input` itself under another name.
fn parse<T>(
    input: &Input<'_>,
    (name, mark): (&str, &str),
    parse: impl FnOnce(&str) -> Result<T>,
) -> Result<Option<T>> {
    if has_mark(input, mark) {
        return parse(input.text()?).map(Some);
    }
    input.beside(name).map(|path| input.open_other(&path, |other| parse(other.text()?))).transpose()
}

/// AgOpenGPS's own plane about the field's first fix.
#[derive(Clone, Copy)]
struct Plane(Position);

impl Plane {
    fn position(self, easting: f64, northing: f64) -> Result<Position> {
        let series = |latitude: f64, terms: &[(f64, f64)]| -> f64 {
            terms.iter().map(|(metres, n)| metres * (n * latitude.to_radians()).cos()).sum()
        };
        let Position(lon, lat) = self.0;
        let north = [(111_132.92, 0.0), (-559.82, 2.0), (1.175, 4.0), (-0.0023, 6.0)];
        let lat = lat + northing / series(lat, &north);
        let east = [(111_412.84, 1.0), (-93.5, 3.0), (0.118, 5.0)];
        Position::degrees(lon + easting / series(lat, &east), lat)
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

    fn point(&mut self, plane: Plane) -> Result<Position> {
        self.expect("an easting and a northing", |line| {
            let [east, north] =
                numbers::<3>(line).map(|[e, n, _]| [e, n]).or_else(|| numbers(line))?;
            plane.position(east, north).ok()
        })
    }
}

/// Each ring, with whether it may be driven through.
fn rings(text: &str, plane: Plane) -> Result<Vec<(bool, Vec<Position>)>> {
    let (mut lines, mut rings) = (lines(text), Vec::new());
    while lines.0.peek().is_some() {
        // Old files have two flags, or none.
        let (drive_through, _) = (lines.flag(), lines.flag());
        let ring = (0..lines.count()?).map(|_| lines.point(plane)).collect::<Result<_>>()?;
        rings.push((drive_through == Some(true), closed(ring)));
    }
    Ok(rings)
}

fn ab_lines(text: &str, plane: Plane) -> Result<Vec<AbLine>> {
    let (mut lines, mut found) = (lines(text), Vec::new());
    while let Some((_, name)) = lines.0.next() {
        lines.expect("a heading", numbers::<1>)?;
        let (a, b) = (lines.point(plane)?, lines.point(plane)?);
        lines.expect("a nudge", numbers::<1>)?;
        let (mode, _) = (lines.count()?, lines.flag());
        (0..lines.count()?).try_for_each(|_| lines.point(plane).map(drop))?;
        found.extend(AbLine::new(Some(name.trim().into()), a, b).filter(|_| mode == AB_MODE));
    }
    Ok(found)
}
