//! Tests that run the real binary, each in a scratch folder of its own.

mod about;
mod compat;
mod docs;
mod files;
mod flags;
mod interrupts;
mod json;
mod parcels;
mod projects;
mod refusals;
mod reports;
mod scratch;
