//! Replies and refusals.

use std::fmt::Display;

use gridwalk::ErrorKind;
use hyper::header::{CONTENT_TYPE, HeaderValue};
use hyper::{Response, StatusCode};
use serde_json::{Value, json};

use crate::project::Fault;

pub type Reply = Response<Vec<u8>>;
pub type Result<T> = std::result::Result<T, Refusal>;

pub fn typed(media_type: &'static str, body: impl Into<Vec<u8>>) -> Reply {
    let mut reply = Response::new(body.into());
    reply.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(media_type));
    reply
}

pub fn json(value: &Value) -> Reply {
    json_with(value, &[])
}

/// An object with more members that are JSON already, and too large to parse only to print again.
pub fn json_with(object: &Value, members: &[(&str, &str)]) -> Reply {
    let members: String = members.iter().map(|(key, text)| format!("\"{key}\":{text},")).collect();
    typed("application/json", format!("{{{members}{}", &object.to_string()[1..]))
}

/// Why a request or a job has no result.
#[derive(Clone, Debug)]
pub struct Refusal {
    pub status: StatusCode,
    setting: Option<String>,
    message: String,
    /// Whether more effort might find a plan.
    undecided: bool,
}

impl Refusal {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self { status, setting: None, message: message.into(), undecided: false }
    }

    pub fn bad(message: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    pub fn not_found(message: impl Into<String>) -> Self {
        Self::new(StatusCode::NOT_FOUND, message)
    }

    pub fn bug(cause: impl Display) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, format!("a bug in gridwalk: {cause}"))
    }

    pub fn about(self, setting: &str) -> Self {
        Self { setting: Some(setting.to_owned()), ..self }
    }

    pub fn to_json(&self) -> Value {
        json!({"setting": self.setting, "message": self.message, "undecided": self.undecided})
    }

    pub fn into_reply(self) -> Reply {
        let mut reply = json(&self.to_json());
        *reply.status_mut() = self.status;
        reply
    }
}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Library(error) => error.into(),
            Fault::Own { setting, message } => Self { setting, ..Self::bad(message) },
        }
    }
}

impl From<gridwalk::Error> for Refusal {
    fn from(error: gridwalk::Error) -> Self {
        let status = match error.kind() {
            ErrorKind::BadInput => StatusCode::BAD_REQUEST,
            ErrorKind::Bug => StatusCode::INTERNAL_SERVER_ERROR,
            _ => StatusCode::UNPROCESSABLE_ENTITY,
        };
        let (setting, message) = (error.setting().map(str::to_owned), error.to_string());
        Self { status, setting, message, undecided: error.kind() == ErrorKind::Undecided }
    }
}
