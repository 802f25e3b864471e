//! The stored form of a plan: JSON, with a format number.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize, Serializer};

use super::{Body, End, PlacedRobot, Plan};
use crate::error::{Error, Result};
use crate::limits;
use crate::units::Units;

const FORMAT: u64 = 1;
/// In seconds.
const LONGEST_WAIT: f64 = 1e9;

#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Cover,
    Visit,
    Block,
}

/// A gridwalk plan.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Plan"))]
struct Stored<'a> {
    #[cfg_attr(feature = "schema", schemars(range(min = 1, max = FORMAT)))]
    format: u64,
    #[serde(flatten)]
    body: &'a Body,
}

/// Read first and alone, since a later format may change everything else.
#[derive(Deserialize)]
#[serde(expecting = "a plan")]
struct Version {
    format: u64,
}

#[derive(Deserialize)]
struct Header {
    job: JobHeader,
}

#[derive(Deserialize)]
struct JobHeader {
    kind: Kind,
    #[serde(default)]
    units: Units,
}

impl Plan {
    /// The plan as it is stored: one line of JSON.
    pub fn to_json(&self) -> String {
        serde_json::to_string(&Stored { format: FORMAT, body: &self.body })
            .expect("a plan has only string keys")
    }

    /// Opens a stored plan, edited or not. Only [`check`](crate::check()) says whether it is right.
    ///
    /// # Errors
    /// Refuses malformed JSON, a later format, an unknown key in `job`, and settings out of range.
    pub fn from_json(json: &str) -> Result<Self> {
        let Version { format } = parse(json)?;
        if format != FORMAT {
            let message = format!(
                "the plan has format {format}, but this gridwalk reads format {FORMAT}; install a newer one"
            );
            return Err(Error::bad_input(message));
        }
        let Header { job } = parse(json)?;
        let mut body = match (job.kind, job.units) {
            (Kind::Block, _) => Body::Barrier(parse(json)?),
            (_, Units::Cells) => Body::Cells(parse(json)?),
            _ => Body::Site(parse(json)?),
        };
        admit(&mut body).map_err(Error::without_setting)?;
        Ok(Self::new(body))
    }

    /// The JSON Schema of a stored plan.
    #[cfg(feature = "schema")]
    pub fn json_schema() -> String {
        serde_json::to_string_pretty(&schemars::schema_for!(Stored<'_>)).expect("a schema is JSON")
    }
}

fn parse<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json).map_err(|cause| {
        Error::bad_input(format!(
            "not a plan that gridwalk can read: {cause}; mend it there, or plan again"
        ))
    })
}

/// Holds a stored plan to the limits, and gives a job that names no robot the routes' own.
fn admit(body: &mut Body) -> Result<()> {
    match body {
        Body::Cells(plan) => {
            limits::TRIPS.admit(plan.routes.len() as u64)?;
            limits::MOVES.admit(plan.routes.iter().map(|route| route.moves.len() as u64).sum())?;
            if plan.job.robots.is_empty() {
                let end = if plan.job.kind == Kind::Visit { End::Anywhere } else { End::Dock };
                let first_trips =
                    (0..).map_while(|robot| plan.routes.iter().find(|route| route.robot == robot));
                let placed = |start| PlacedRobot {
                    start,
                    dock: start,
                    end,
                    battery_left: None,
                    heading: None,
                };
                plan.job.robots = first_trips.map(|route| placed(route.start)).collect();
            }
            admit_waits(plan.job.apart, plan.routes.iter().any(|route| !route.waits.is_empty()))?;
            plan.job.validate()
        }
        Body::Site(plan) => {
            limits::TRIPS.admit(plan.routes.len() as u64)?;
            let legs = plan.routes.iter().flat_map(|route| &route.legs);
            limits::POINTS.admit(legs.clone().map(|leg| leg.points.len() as u64).sum())?;
            admit_waits(plan.job.apart, legs.clone().any(|leg| leg.wait_s != 0.0))?;
            for leg in legs {
                limits::setting_within("wait_s", leg.wait_s, 0.0..=LONGEST_WAIT)?;
            }
            plan.job.validate()
        }
        Body::Barrier(plan) => {
            admit_waits(false, plan.paths.iter().any(|path| !path.0.waits.is_empty()))?;
            limits::MOVES.admit(plan.paths.iter().map(|path| path.0.moves.len() as u64).sum())
        }
    }
}

fn admit_waits(is_apart: bool, has_waits: bool) -> Result<()> {
    if has_waits && !is_apart {
        let message = "a route waits, which only robots that keep apart do; take the waits out";
        return Err(Error::bad_input(message));
    }
    Ok(())
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Writes a whole number without a decimal point.
pub(super) fn plain_number<S: Serializer>(value: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    match *value as i64 {
        whole if whole as f64 == *value => serializer.serialize_i64(whole),
        _ => serializer.serialize_f64(*value),
    }
}

pub(super) fn plain_option<S: Serializer>(
    value: &Option<f64>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    match value {
        Some(value) => plain_number(value, serializer),
        None => serializer.serialize_none(),
    }
}
