//! The three contest problems that gridwalk grew from.
