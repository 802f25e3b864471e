//! Shares tasks between robots and trips.
