//! Routes and their parts.
//!
//! Every stage hands on a [`Course`]. A [`Polyline`] is the same for straight moves alone, as the
//! corners that the polishers move.

mod course;
mod fillets;
mod kind;
mod legs;
mod polyline;
mod stop;
mod strips;

pub(crate) use self::course::{Course, Joint, Move, Strip, Trip};
pub(crate) use self::fillets::filleted;
pub(crate) use self::kind::StretchKind;
pub(crate) use self::legs::LegWriter;
pub(crate) use self::polyline::Polyline;
pub(crate) use self::stop::Stop;
pub(crate) use self::strips::{StripSize, cut_beside, strips};
