//! The commands that work on a map. Each reads its inputs, vets its outputs, plans, and writes.

pub mod block;
pub mod check;
pub mod cover;
mod fleet;
mod ground;
pub mod show;
pub mod visit;

/// Calls a builder's setter where a flag is given, so that defaults stay the library's.
trait Builder: Sized {
    fn with<T>(self, values: impl IntoIterator<Item = T>, set: impl Fn(Self, T) -> Self) -> Self {
        values.into_iter().fold(self, set)
    }

    fn with_flag(self, given: bool, set: impl FnOnce(Self) -> Self) -> Self {
        if given { set(self) } else { self }
    }
}

impl Builder for gridwalk::Block {}
impl Builder for gridwalk::CellCover {}
impl Builder for gridwalk::SiteCover {}
impl Builder for gridwalk::Visit {}
impl<P> Builder for gridwalk::Robot<P> {}
