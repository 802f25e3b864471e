//! Orders and orients the tasks of one trip.
