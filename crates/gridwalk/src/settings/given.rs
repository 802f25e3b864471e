//! A setting's values as the types that builders take. `Kind::admit` has vetted their form, so
//! what can still fail here is their meaning on this map, or the file that they name.

use super::value::{self, Kind, Value};
use crate::error::{Error, Result};
use crate::read::Source;
use crate::{AbLine, Area, Cell, CellSet, Grid, Plan, Position, ReadOptions, Track, read};

/// What the meaning of a value depends on.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Context<'a> {
    /// The map of cells, and its scale.
    pub cells: Option<(&'a Grid, u32)>,
    pub options: ReadOptions,
    /// Whether a plan has brought its own settings.
    pub resumes: bool,
    pub ab_lines: &'a [AbLine],
}

/// What lanes are parallel to.
pub(super) enum Along {
    /// An AB line, or a curve.
    Line(Vec<Position>),
    /// The side of the ground by this place.
    Edge(Position),
    Contour,
    FallLine,
}

/// The values of one setting. The methods that return one value take the first.
#[derive(Clone, Copy, Debug)]
pub(super) struct Given<'a> {
    /// The setting's name.
    pub name: &'static str,
    pub kind: Kind,
    /// Never empty.
    pub values: &'a [Value],
    pub context: Context<'a>,
}

impl<'a> Given<'a> {
    /// Each value alone.
    pub fn each(self) -> impl Iterator<Item = Self> {
        self.values.chunks(1).map(move |values| Self { values, ..self })
    }

    pub fn fold<T>(self, builder: T, add: impl Fn(T, Self) -> Result<T>) -> Result<T> {
        self.each().try_fold(builder, add)
    }

    pub fn is_on(self) -> bool {
        self.values[0] == Value::Switch(true)
    }

    /// Calls `set` if the switch is on.
    pub fn switch<T>(self, builder: T, set: impl FnOnce(T) -> T) -> Result<T> {
        Ok(if self.is_on() { set(builder) } else { builder })
    }

    pub fn number(self) -> Result<f64> {
        match self.values[0] {
            Value::Number(number) => Ok(number),
            _ => Err(self.misfit()),
        }
    }

    pub fn count<T: TryFrom<u64>>(self) -> Result<T> {
        match self.values[0] {
            Value::Count(count) => count.try_into().map_err(|_| self.misfit()),
            _ => Err(self.misfit()),
        }
    }

    pub fn text(self) -> Result<&'a str> {
        match &self.values[0] {
            Value::Text(text) => Ok(text),
            _ => Err(self.misfit()),
        }
    }

    pub fn texts(self) -> Result<Vec<String>> {
        self.each().map(|one| one.text().map(str::to_owned)).collect()
    }

    /// The one of `meanings` that stands where the chosen word does in the setting's list.
    pub fn choice<T: Copy>(self, meanings: &[T]) -> Result<T> {
        let (Kind::Choice(words), chosen) = (self.kind, self.text()?) else {
            return Err(self.misfit());
        };
        let found = words.iter().zip(meanings).find(|(word, _)| **word == chosen);
        found.map(|(_, &meaning)| meaning).ok_or_else(|| self.misfit())
    }

    /// A cost on cells, and seconds on a site.
    pub fn budget(self) -> Result<f64> {
        let Value::Text(text) = &self.values[0] else { return self.number() };
        let (budget, way_out) = match self.context.cells {
            Some(_) => (
                text.trim().parse().ok(),
                "on cells a battery holds a cost in moves; write a number such as 500".into(),
            ),
            None => (value::seconds(text), Kind::Time.way_out()),
        };
        let name = self.name;
        budget.ok_or_else(|| self.fault(format!("`{name}` {text}: {way_out}")).naming(name))
    }

    pub fn cell(self) -> Result<Cell> {
        self.cell_at(self.place()?)
    }

    pub fn position(self) -> Result<Position> {
        self.position_at(self.place()?)
    }

    pub fn along(self) -> Result<Along> {
        let Value::Text(text) = &self.values[0] else {
            return match self.ends()? {
                [a, b] if a == b => {
                    Err(self.fault(format!("{a} is no line; give two ends, POS:POS")))
                }
                ends => Ok(Along::Line(ends.to_vec())),
            };
        };
        let is_named = |line: &AbLine| line.name().is_some_and(|it| it.eq_ignore_ascii_case(text));
        let words = [("contour", Along::Contour), ("fall", Along::FallLine)].into_iter();
        let mut words = words.filter(|_| !self.context.ab_lines.iter().any(is_named));
        if let Some((_, along)) = words.find(|(word, _)| word.eq_ignore_ascii_case(text)) {
            return Ok(along);
        }
        let edge = text.split_once(':').filter(|it| it.0.trim().eq_ignore_ascii_case("edge"));
        if let Some(place) = edge.and_then(|(_, place)| value::place(place)) {
            return self.position_at(place).map(Along::Edge);
        }
        let points = match text.split(':').map(value::place).collect::<Option<Vec<_>>>() {
            Some(places) => places.into_iter().map(|it| self.position_at(it)).collect(),
            None => self.ab_line(text),
        };
        points.map(Along::Line)
    }

    /// A bare number is refused, as a farmer would mean hectares by it, and a gardener would not.
    pub fn square_metres(self) -> Result<f64> {
        const ACRE: f64 = 4046.8564224;
        const UNITS: [(&str, f64); 6] =
            [("ha", 1e4), ("m2", 1.0), ("m²", 1.0), ("ac", ACRE), ("acre", ACRE), ("acres", ACRE)];
        let text = self.text()?.trim().to_lowercase();
        let size = UNITS.iter().find_map(|(unit, size)| {
            Some(text.strip_suffix(unit)?.trim_end().parse::<f64>().ok()? * size)
        });
        size.ok_or_else(|| {
            self.fault("write an area with its unit, such as 14ha, 2.5ha, 35ac or 900m2".into())
        })
    }

    pub fn source(self) -> Result<Source> {
        match &self.values[0] {
            Value::File(file) => Ok(Source::path(file)),
            Value::Source(source) => Ok(source.clone()),
            _ => Err(self.misfit()),
        }
    }

    pub fn area(self) -> Result<Area> {
        match &self.values[0] {
            Value::File(file) => Source::path(file).area(self.context.options),
            Value::Area(area) => Ok(area.clone()),
            _ => match self.ends()? {
                [a, b] if a.x() == b.x() || a.y() == b.y() => {
                    Err(self.fault(format!("{a}:{b} has no area; give two opposite corners")))
                }
                [corner, opposite] => Ok(Area::rectangle(corner, opposite)),
            },
        }
    }

    /// A rectangle may overhang the map. One that misses it altogether is a slip, and is refused.
    pub fn cells(self) -> Result<CellSet> {
        let (grid, scale) = self.context.cells.ok_or_else(|| self.misfit())?;
        let [corner, opposite] = match &self.values[0] {
            Value::File(file) => return Source::path(file).mask(grid, scale),
            Value::Mask(mask) => {
                let cells = read::cells_of_mask(mask, grid, scale);
                return cells.map_err(|error| error.about(self.name));
            }
            &Value::Corners([a, b]) => [self.cell_at(a)?, self.cell_at(b)?],
            _ => return Err(self.misfit()),
        };
        // The job refuses a scale of 0 later.
        let [rows, cols] = [grid.rows(), grid.cols()].map(|side| side.saturating_mul(scale.max(1)));
        if corner.row().min(opposite.row()) < rows && corner.col().min(opposite.col()) < cols {
            return Ok(CellSet::rectangle(corner, opposite));
        }
        let place =
            if corner == opposite { corner.to_string() } else { format!("{corner}:{opposite}") };
        Err(self.fault(format!(
            "{place} is off the map of {rows} rows and {cols} columns; give ROW,COL, counted from 0"
        )))
    }

    /// Adds each piece of earlier work, in the order given: the last says where the robot stands.
    pub fn earlier<T>(
        self,
        job: T,
        done: fn(T, &Plan) -> T,
        driven: fn(T, &Track) -> T,
    ) -> Result<T> {
        const TRACKS: [&str; 4] = ["csv", "tsv", "txt", "gpx"];
        self.fold(job, |job, given| match &given.values[0] {
            Value::Plan(plan) => Ok(done(job, plan)),
            Value::Track(track) => Ok(driven(job, track)),
            Value::File(file) => {
                let extension = file.extension().unwrap_or_default();
                if TRACKS.iter().any(|track| extension.eq_ignore_ascii_case(track)) {
                    Ok(driven(job, &Source::path(file).track()?))
                } else {
                    Ok(done(job, &Source::path(file).plan()?))
                }
            }
            _ => Err(given.misfit()),
        })
    }

    fn ab_line(self, which: &str) -> Result<Vec<Position>> {
        let lines = || (1..).zip(self.context.ab_lines);
        let is_it = |(number, line): &(usize, &AbLine)| {
            which == format!("#{number}")
                || line.name().is_some_and(|name| name.to_lowercase() == which.to_lowercase())
        };
        let fault = match lines().filter(is_it).collect::<Vec<_>>()[..] {
            [(_, line)] => return Ok(line.points().to_vec()),
            [] => "no AB line",
            _ => "several AB lines",
        };
        let listed = lines().map(|(number, line)| match line.name() {
            Some(name) => format!(", or #{number} for {name:?}"),
            None => format!(", or #{number}"),
        });
        let others: String = listed.collect();
        Err(self
            .fault(format!("the map has {fault} called {which:?}; give two ends, POS:POS{others}")))
    }

    pub fn outline(self) -> Result<&'a [[f64; 2]]> {
        match &self.values[0] {
            Value::Outline(corners) => Ok(corners),
            _ => Err(self.misfit()),
        }
    }

    pub fn place(self) -> Result<[f64; 2]> {
        match self.values[0] {
            Value::Place(place) => Ok(place),
            _ => Err(self.misfit()),
        }
    }

    fn ends(self) -> Result<[Position; 2]> {
        match self.values[0] {
            Value::Corners([a, b]) => Ok([self.position_at(a)?, self.position_at(b)?]),
            _ => Err(self.misfit()),
        }
    }

    fn cell_at(self, place @ [row, col]: [f64; 2]) -> Result<Cell> {
        let cell = Cell::new(row as u32, col as u32);
        if [cell.row(), cell.col()].map(f64::from) == place {
            return Ok(cell);
        }
        let way_out = "give ROW,COL as whole numbers, counted from 0";
        Err(self.fault(format!("{row},{col} is no cell; {way_out}")))
    }

    fn position_at(self, [x, y]: [f64; 2]) -> Result<Position> {
        Position::new(x, y).map_err(|error| error.about(self.name))
    }

    fn misfit(self) -> Error {
        self.fault(self.kind.way_out())
    }

    fn fault(self, message: String) -> Error {
        Error::bad_input(message).about(self.name)
    }
}
