//! Driven tracks in CSV: gridwalk's own export, a logger's file, or either after a spreadsheet.

use std::collections::BTreeSet;

use csv::{ReaderBuilder, StringRecord, Trim};

use super::recorder::Recorder;
use super::time;
use crate::error::{Error, Result};
use crate::read::text::{filled_lines, quoted};
use crate::units::Units;
use crate::{Track, limits};

const NAMES: &str = "name two columns row and col, x and y, or lon and lat";
/// The most lines of titles and notes above the column names.
const PREAMBLE: usize = 50;

pub(super) fn parse(text: &str) -> Result<Track> {
    let columns = Columns::find(text)?;
    let body: usize = text.split_inclusive('\n').take(columns.skipped).map(str::len).sum();
    let body = &text[body..];
    let mut reader = records(body, columns.separator);
    let mut recorder = Recorder::new(columns.units);
    let (mut record, mut calendar) = (StringRecord::new(), time::Calendar::default());
    let (mut drivers, mut first_robot_stands) = (Drivers::default(), None);
    while reader.read_record(&mut record).map_err(|cause| Error::bad_input(cause.to_string()))? {
        if record.iter().all(str::is_empty) || record[0].starts_with('#') {
            continue;
        }
        let end = reader.position();
        let unfinished = end.byte() == body.len() as u64 && !body.ends_with('\n');
        let field =
            |column: Option<usize>| column.and_then(|index| record.get(index)).unwrap_or("");
        if unfinished
            && (record.len() < columns.count || field(columns.tool.or(Some(0))).is_empty())
        {
            break;
        }
        if drivers.now.is_none() && columns.are_units(&record) {
            continue;
        }
        let line = columns.skipped + end.line() as usize - usize::from(!unfinished);
        let driver = [field(columns.robot), field(columns.trip)];
        if drivers.changes_to(driver).map_err(|error| error.on_line(line))? {
            recorder.lift();
        }
        columns.read(&record, &mut calendar, &mut recorder).map_err(|error| error.on_line(line))?;
        if drivers.first_robot.as_deref() == Some(driver[0]) {
            first_robot_stands = recorder.last();
        }
    }
    let mut track = recorder.finish()?;
    time::from_serial_days(&mut track.fixes);
    Ok(Track { last: first_robot_stands.unwrap_or(track.last), ..track })
}

/// The robots and trips of the rows so far.
#[derive(Default)]
struct Drivers {
    first_robot: Option<String>,
    now: Option<[String; 2]>,
    seen: BTreeSet<[String; 2]>,
}

impl Drivers {
    /// Whether a row of this robot and trip opens a new trip.
    fn changes_to(&mut self, next: [&str; 2]) -> Result<bool> {
        if self.now.as_ref().is_some_and(|now| *now == next) {
            return Ok(false);
        }
        let is_number = |word: &str| word.starts_with(|letter: char| letter.is_ascii_digit());
        let mut changes = self.now.iter().flatten().zip(next);
        if let Some((before, word)) = changes.find(|(a, b)| is_number(a) != is_number(b)) {
            return Err(Error::bad_input(format!(
                "the robot or the trip is {} here, but {} above; number it in every row",
                quoted(word),
                quoted(before)
            )));
        }
        let next = next.map(str::to_owned);
        if !self.seen.insert(next.clone()) {
            return Err(Error::bad_input(
                "this row goes back to an earlier trip; sort the rows by robot, and then by time",
            ));
        }
        limits::TRIPS.admit(self.seen.len() as u64)?;
        self.first_robot.get_or_insert_with(|| next[0].clone());
        self.now = Some(next);
        Ok(true)
    }
}

fn records(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    let mut builder = ReaderBuilder::new();
    builder.has_headers(false).flexible(true).trim(Trim::All).delimiter(separator);
    builder.from_reader(text.as_bytes())
}

/// Where each fact stands in a row.
#[derive(Default)]
struct Columns {
    separator: u8,
    /// The lines above the first row.
    skipped: usize,
    count: usize,
    units: Option<Units>,
    place: [usize; 2],
    robot: Option<usize>,
    trip: Option<usize>,
    tool: Option<usize>,
    leg: Option<usize>,
    /// With its unit.
    time: Option<(usize, String)>,
}

impl Columns {
    /// From the first line that names a position's columns, or that is a bare position.
    fn find(text: &str) -> Result<Self> {
        let mut unknown_names = false;
        for (number, line) in filled_lines(text).take(PREAMBLE) {
            let separator = b"\t;, ".iter().copied().find(|byte| line.as_bytes().contains(byte));
            let Some(separator) = separator else { continue };
            let Some(Ok(cells)) = records(line, separator).into_records().next() else { continue };
            let filled = || cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty());
            let count = filled().last().map_or(0, |(index, _)| index + 1);
            let bare = Self { separator, skipped: number - 1, count, ..Self::default() };
            if count > 0 && filled().all(|(_, cell)| bare.number(cell).is_ok()) {
                // Under other names, such as `north,east`, the order would be a guess.
                return match filled().map(|(index, _)| index).collect::<Vec<_>>()[..] {
                    [a, b] if !unknown_names => Ok(Self { place: [a, b], ..bare }),
                    _ => Err(Error::bad_input(format!(
                        "no line above this one says which columns hold the position; {NAMES}"
                    ))
                    .on_line(number)),
                };
            }
            if let Some(named) = bare.named(&cells).map_err(|error| error.on_line(number))? {
                return Ok(named);
            }
            unknown_names = filled().count() == 2 && separator != b' ' && !line.starts_with('#');
        }
        Err(Error::bad_input(format!("the file is no track in CSV or GPX; {NAMES}")))
    }

    fn named(self, cells: &StringRecord) -> Result<Option<Self>> {
        let names: Vec<(String, String)> = cells.iter().map(name_and_unit).collect();
        let find = |words: &[&str]| names.iter().position(|(name, _)| words.contains(&&name[..]));
        let pairs = [
            (
                Units::Degrees,
                find(&["lon", "lng", "long", "longitude"]),
                find(&["lat", "latitude"]),
            ),
            (Units::Metres, find(&["x"]), find(&["y"])),
            (Units::Cells, find(&["row"]), find(&["col", "column"])),
        ];
        let mut pairs = pairs.into_iter().filter_map(|(units, a, b)| Some((units, [a?, b?])));
        let Some((units, place)) = pairs.next() else {
            return Ok(None);
        };
        let scaled = ["mm", "cm", "km", "ft", "feet", "in", "px", "rad", "e7"];
        if let Some(&odd) = place.iter().find(|&&index| scaled.contains(&&names[index].1[..])) {
            return Err(Error::bad_input(format!(
                "the column {} is in another unit; give metres or degrees",
                quoted(&cells[odd])
            )));
        }
        Ok(Some(Self {
            skipped: self.skipped + 1,
            units: Some(units),
            place,
            robot: find(&["robot"]),
            trip: find(&["trip"]),
            tool: find(&["tool"]),
            leg: find(&["leg"]),
            time: find(&["time", "timestamp", "stamp", "t", "seconds", "datetime", "utc"])
                .map(|index| (index, names[index].1.clone())),
            ..self
        }))
    }

    /// Whether the row only gives the units that the columns have anyway.
    fn are_units(&self, record: &StringRecord) -> bool {
        let known = ["-", "m", "metres", "meters", "°", "deg", "degrees", "cells"];
        let mut cells = self.place.iter().map(|&index| record.get(index).unwrap_or(""));
        cells.all(|cell| known.contains(&cell.trim_matches(['(', ')', '[', ']'])))
    }

    fn read(
        &self,
        record: &StringRecord,
        calendar: &mut time::Calendar,
        recorder: &mut Recorder,
    ) -> Result<()> {
        if record.iter().skip(self.count).any(|cell| !cell.is_empty()) {
            return Err(Error::bad_input(format!(
                "this row has more than the {} columns of the first; write numbers with decimal points",
                self.count
            )));
        }
        let cell = |index: usize| record.get(index).unwrap_or("");
        let fix = [self.number(cell(self.place[0]))?, self.number(cell(self.place[1]))?];
        if fix[0].is_nan() || fix[1].is_nan() {
            return recorder.add(fix, None, false);
        }
        let time = self.time.as_ref().and_then(|(index, unit)| {
            let number = self.number(cell(*index)).ok();
            number.map_or_else(|| calendar.seconds(cell(*index)), |it| time::of_number(it, unit))
        });
        let state = self.tool.or(self.leg).map_or("on", cell).to_ascii_lowercase();
        match (state.as_str(), self.number(&state)) {
            ("on" | "true" | "yes" | "lap" | "lane", _) | (_, Ok(1.0)) => {
                recorder.add(fix, time, true)
            }
            ("off" | "false" | "no" | "transit" | "dock", _) | (_, Ok(0.0)) => {
                recorder.add(fix, time, false)
            }
            _ => Err(Error::bad_input(format!(
                "the tool is {}; write 1 for on and 0 for off",
                quoted(&state)
            ))),
        }
    }

    /// Not a number for an empty cell, which is a lost fix.
    fn number(&self, cell: &str) -> Result<f64> {
        if cell.is_empty() {
            return Ok(f64::NAN);
        }
        // Only a file that commas do not part has decimal commas.
        let respelled = || {
            let point = if self.separator == b',' { "," } else { "." };
            cell.replace(',', point).replace('\u{2212}', "-").parse()
        };
        cell.parse().or_else(|_| respelled()).map_err(|_| {
            Error::bad_input(format!(
                "{} is no number; write a plain decimal, such as -12.5",
                quoted(cell)
            ))
        })
    }
}

/// `X (m)`, `x_m` and `field.pose.position.x` all name `x`.
fn name_and_unit(heading: &str) -> (String, String) {
    let heading = heading.to_lowercase();
    let leaf = heading.trim_end_matches('.').rsplit(['.', '/']).next().unwrap_or_default();
    let words = leaf.split(|letter: char| !letter.is_alphanumeric());
    let prefixes = ["", "gps", "pos", "pose", "position", "map"];
    let mut words = words.filter(|word| !prefixes.contains(word)).map(str::to_owned);
    (words.next().unwrap_or_default(), words.next().unwrap_or_default())
}
