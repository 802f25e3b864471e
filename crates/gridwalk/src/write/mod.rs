//! Pictures, pages, and the formats that controllers take.
