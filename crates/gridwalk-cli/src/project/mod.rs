//! A project: the map, the figures on it, the machine and the job, as one JSON document. The planner
//! page saves it, and the page's server and the commands all plan it through [`Project::apply`].
//! `docs/internals/project-format.md` describes it.

mod attachment;
mod figure;
mod job;
pub mod values;

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub use self::attachment::{AttachedFile, Attachment};
use self::figure::Figure;
pub use self::job::Ground;
pub use self::values::Place;

pub const EXTENSION: &str = "gridwalk";
/// In bytes.
pub const LARGEST: usize = 96 << 20;
const FORMAT: u64 = 1;

pub type Result<T> = std::result::Result<T, Fault>;

/// Why a project cannot be opened or planned.
#[derive(Debug)]
pub enum Fault {
    Library(gridwalk::Error),
    Own { setting: Option<String>, message: String },
}

impl Fault {
    pub fn new(message: impl Into<String>) -> Self {
        Self::Own { setting: None, message: message.into() }
    }

    pub fn about(setting: &str, message: impl Into<String>) -> Self {
        Self::Own { setting: Some(setting.into()), message: message.into() }
    }

    fn damaged(cause: impl std::fmt::Display) -> Self {
        Self::new(format!("the project is damaged: {cause}; open another copy, or mend the text"))
    }
}

impl From<gridwalk::Error> for Fault {
    fn from(error: gridwalk::Error) -> Self {
        Self::Library(error)
    }
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Units {
    Cells,
    Metres,
    Degrees,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Project {
    gridwalk_project: u64,
    #[serde(default)]
    pub name: String,
    units: Units,
    /// In degrees the figures are the ground, and this only serves to read the file again.
    map: Option<Attachment>,
    /// Those that were chosen from the map's file.
    #[serde(default)]
    parcels: Vec<String>,
    #[serde(default)]
    figures: Vec<Figure>,
    /// The figure that is being drawn.
    sketch: Option<Figure>,
    /// The areas to work: the ids of figures, or `#N` for the map's own. With none, all are worked.
    #[serde(default)]
    order: Vec<String>,
    /// The machine's name.
    #[serde(default)]
    machine: String,
    #[serde(default)]
    settings: Map<String, Value>,
    /// Where an empty field lies.
    place: Option<[f64; 2]>,
    background: Option<Background>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Background {
    address: String,
    credit: String,
}

pub fn is_named(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION))
}

impl Project {
    pub fn read(path: &Path) -> Result<Self> {
        let unreadable = |cause| Fault::new(format!("cannot be read: {cause}; check its name"));
        let file = File::open(path).map_err(unreadable)?;
        admit_size(file.metadata().map_err(unreadable)?.len())?;
        let mut bytes = Vec::new();
        file.take(LARGEST as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
        Self::parse(&bytes)
    }

    pub fn parse(bytes: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Head {
            #[serde(rename = "gridwalk-project")]
            format: Option<u64>,
        }
        admit_size(bytes.len() as u64)?;
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        // A later format may have other keys, so its number is judged first.
        admit_format(serde_json::from_slice::<Head>(bytes).map_err(Fault::damaged)?.format)?;
        serde_json::from_slice::<Self>(bytes).map_err(Fault::damaged)?.vetted()
    }

    pub fn from_json(json: Value) -> Result<Self> {
        admit_format(json["gridwalk-project"].as_u64())?;
        serde_json::from_value::<Self>(json).map_err(Fault::damaged)?.vetted()
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("all its keys are text")
    }

    /// Whether it has a value for this setting.
    pub fn gives(&self, name: &str) -> bool {
        self.settings.contains_key(name)
    }

    /// Vets its shape alone. Work that is half done, or has a mistyped value, still has to open.
    fn vetted(mut self) -> Result<Self> {
        if self.map.is_none() && self.units != Units::Degrees {
            return Err(Fault::damaged("it has no map"));
        }
        if self.place.is_some_and(|place| !figure::is_on_earth(place)) {
            return Err(Fault::damaged("its place is no longitude and latitude"));
        }
        self.map.iter().try_for_each(Attachment::vet)?;
        let mut ids = HashSet::new();
        for figure in &self.figures {
            figure.vet(self.units, true)?;
            if !ids.insert(&figure.id) {
                return Err(Fault::damaged(format!("two figures have the id {:?}", figure.id)));
            }
        }
        self.sketch.iter().try_for_each(|sketch| sketch.vet(self.units, false))?;
        if let Some(lost) = self.order.iter().find(|it| !it.starts_with('#') && !ids.contains(it)) {
            return Err(Fault::damaged(format!("its order names {lost:?}, which is no figure")));
        }
        self.settings = values::vetted(&self.settings)?;
        Ok(self)
    }
}

fn admit_size(bytes: u64) -> Result<()> {
    if bytes <= LARGEST as u64 {
        return Ok(());
    }
    let most = LARGEST >> 20;
    Err(Fault::new(format!("the project is past the limit of {most} MiB; crop its map")))
}

fn admit_format(format: Option<u64>) -> Result<()> {
    match format {
        Some(FORMAT) => Ok(()),
        Some(later) if later > FORMAT => Err(Fault::new(format!(
            "the project has format {later}, and this gridwalk reads {FORMAT}; upgrade gridwalk"
        ))),
        _ => Err(Fault::new("this is no project; give a file that the planner page has saved")),
    }
}
