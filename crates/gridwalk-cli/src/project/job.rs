//! From a project to a map and settings.

use gridwalk::read::Source;
use gridwalk::settings::{Kind, Setting, Settings, Task, Value};
use gridwalk::{Error, Map, Position, ReadOptions};

use super::figure::FigureKind::{self, Dock, Exclusion, Line, Navigation, Start, Work, Zone};
use super::figure::{Figure, drawing};
use super::{Fault, Place, Project, Result, Units, values};

const WGS_84: u64 = 4326;

/// A map's file, and what a project adds to the map that it gives.
pub struct Ground {
    pub source: Source,
    units: Option<Units>,
    edge_line: Option<Vec<Position>>,
}

impl From<Source> for Ground {
    fn from(source: Source) -> Self {
        Self { source, units: None, edge_line: None }
    }
}

impl Ground {
    pub fn read(
        &self,
        reader: impl FnOnce(&Source) -> std::result::Result<Map, Error>,
    ) -> Result<Map> {
        let mut map = reader(&self.source)?;
        if self.units.is_some_and(|units| (units == Units::Cells) != map.as_grid().is_some()) {
            return Err(Fault::new(
                "read so, the map is not in the units of the project's figures; change how it is read on the planner page",
            ));
        }
        if let (Map::Site(site), Some(points)) = (&mut map, &self.edge_line) {
            site.add_edge_line(points);
        }
        Ok(map)
    }
}

impl Project {
    /// `at_hand` finds, by its name, a map that was too large to copy.
    pub fn ground(&self, at_hand: impl FnOnce(&str) -> Option<Source>) -> Result<Ground> {
        let source = match self.map.as_ref().filter(|_| self.units != Units::Degrees) {
            Some(map) => map.source().or_else(|fault| {
                at_hand(&map.name).filter(|_| map.files.is_empty()).ok_or(fault)
            })?,
            None if self.all(&[Work]).is_empty() => {
                return Err(Fault::new(
                    "the project has no work area; draw one on the planner page",
                ));
            }
            None => {
                let mut figures = self.all(&[Work, Navigation, Exclusion]);
                figures.extend(self.all(&[Dock]).first());
                drawing("the ground", &figures, self.units)
            }
        };
        let edge_line = self
            .all(&[Line])
            .pop()
            .filter(|line| line.is_edge_line())
            .map(|line| line.rings[0].iter().map(|&[x, y]| Position::new(x, y)).collect());
        Ok(Ground { source, units: Some(self.units), edge_line: edge_line.transpose()? })
    }

    /// Gives the project's values to `settings`. Those that it has already override them, but
    /// keep-outs add up.
    pub fn apply(&self, task: Task, settings: &mut Settings) -> Result<()> {
        let given: Vec<_> =
            task.settings().filter(|it| !settings.values(it.name).is_empty()).collect();
        let has = |name| given.iter().any(|it| it.name == name);
        for setting in values::in_order(task) {
            let is_rival = |other: &&Setting| {
                other.name == setting.name
                    || other.excludes.contains(&setting.name)
                    || setting.excludes.contains(&other.name)
            };
            let is_void = match (setting.name, Place::of(setting)) {
                ("keepout", _) => false,
                _ if given.iter().any(is_rival) => true,
                ("heading", _) => has("start"),
                ("area", _) => has("zone"),
                // The machine is kept for the next map, though a robot on cells has no measures.
                (_, Place::Machine) => has("machine") || self.units == Units::Cells,
                (_, Place::Reading) => self.units == Units::Degrees,
                _ => false,
            };
            if !is_void {
                let mut all = self.drawn(setting.name)?;
                all.extend(self.stored(setting, settings)?);
                all.into_iter()
                    .try_for_each(|value| settings.set(setting.name, value).map(drop))?;
            }
        }
        // A resumed plan brings the system of its own map's file, but figures are in WGS 84.
        if self.units == Units::Degrees && settings.read_options()? != ReadOptions::new() {
            settings.set("crs", WGS_84)?;
        }
        Ok(())
    }

    fn stored(&self, setting: &Setting, settings: &Settings) -> Result<Vec<Value>> {
        let value = |json| {
            if !values::takes_files(setting) {
                return values::plain(setting, json);
            }
            let attachment = values::attachment(setting, json)?;
            let source = attachment.source()?;
            match (setting.kind, self.units) {
                (Kind::Area, Units::Cells) => values::mask(setting, &source),
                _ => values::filed(setting, &attachment.name, &source, settings),
            }
        };
        let all =
            self.settings.get(setting.name).map_or(&[][..], |json| values::each(setting, json));
        all.iter().map(value).collect::<Result<_>>().map_err(|fault| match fault {
            Fault::Library(error) if error.setting().is_none() => {
                Fault::about(setting.name, error.to_string())
            }
            fault => fault,
        })
    }

    /// The values that figures give to a setting.
    fn drawn(&self, name: &str) -> Result<Vec<Value>> {
        let (starts, docks) = (self.all(&[Start]), self.all(&[Dock]));
        // With no start, robots start at their docks.
        let robots = if starts.is_empty() { &docks } else { &starts };
        let places =
            |some: &[&Figure]| some.iter().map(|it| self.place(it.rings[0][0]).into()).collect();
        Ok(match name {
            "start" => places(if robots.len() > 1 { robots } else { &starts }),
            "heading" => robots.iter().filter_map(|it| it.heading).map(Value::from).collect(),
            "dock" => places(&docks),
            "along" => self.line()?.into_iter().collect(),
            "keepout" if self.units != Units::Degrees => self.areas("the exclusions", Exclusion)?,
            "zone" => self.areas("the zones", Zone)?,
            "area" => self.choices()?.into_iter().map(Value::from).collect(),
            _ => Vec::new(),
        })
    }

    /// The AB line or the curve that the lanes follow.
    fn line(&self) -> Result<Option<Value>> {
        let Some(line) = self.all(&[Line]).pop() else { return Ok(None) };
        if self.gives("along") {
            let message = "the lanes cannot follow both this and the drawn AB line; clear one";
            return Err(Fault::about("along", message));
        }
        let points: Vec<_> = line.rings[0].iter().map(|[x, y]| format!("{x},{y}")).collect();
        Ok(Some(match points.len() {
            2 => Value::Corners(self.ends(line)),
            _ => points.join(":").into(),
        }))
    }

    fn areas(&self, name: &str, kind: FigureKind) -> Result<Vec<Value>> {
        let figures = self.all(&[kind]);
        if self.units == Units::Cells || figures.is_empty() {
            return Ok(figures.into_iter().map(|it| Value::Corners(self.ends(it))).collect());
        }
        Ok(vec![drawing(name, &figures, self.units).area(ReadOptions::new())?.into()])
    }

    /// The areas to work, in their order. Where there are zones, only they can be worked.
    fn choices(&self) -> Result<Vec<String>> {
        if self.units == Units::Cells {
            return Ok(Vec::new());
        }
        let zones = self.all(&[Zone]);
        let open = if zones.is_empty() { self.all(&[Work]) } else { zones.clone() };
        let choice = |id: &String| match open.iter().find(|figure| figure.id == *id) {
            None => (open.is_empty() && id.starts_with('#')).then(|| id.clone()),
            figure => figure.map(|figure| figure.choice()),
        };
        let mut chosen: Vec<_> = self.order.iter().filter_map(choice).collect();
        // A zone's own lanes count only where it is worked on its own.
        if chosen.is_empty() && zones.iter().any(|zone| zone.has_own_lanes()) {
            chosen = zones.iter().map(|zone| zone.choice()).collect();
        }
        if !chosen.is_empty() && !zones.is_empty() && self.gives("zone") {
            let message = "a file's zones cannot be worked beside drawn ones that have an order, an angle or laps; remove the file, or clear those";
            return Err(Fault::about("zone", message));
        }
        Ok(if chosen.is_empty() && self.units == Units::Metres {
            self.parcels.clone()
        } else {
            chosen
        })
    }

    fn all(&self, kinds: &[FigureKind]) -> Vec<&Figure> {
        self.figures.iter().filter(|figure| kinds.contains(&figure.kind)).collect()
    }

    /// As settings take it: on cells, the row comes first.
    fn place(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        if self.units == Units::Cells { [y, x] } else { [x, y] }
    }

    fn ends(&self, figure: &Figure) -> [[f64; 2]; 2] {
        [0, 1].map(|end| self.place(figure.rings[0][end]))
    }
}
