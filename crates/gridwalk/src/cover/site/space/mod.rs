//! Where the machine may be: the free space, the work of one region of it, and the terminals.

mod free_space;
mod region;
mod terminals;
mod tool_ground;

pub(crate) use free_space::{FreeSpace, MARGIN_KEPT, ROUNDING, numbered_outlines};
pub(crate) use region::Region;
pub(crate) use terminals::{Terminal, TerminalFinder};
pub(crate) use tool_ground::ToolGround;
