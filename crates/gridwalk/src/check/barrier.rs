//! Verifies a barrier and its proof.

use crate::Grid;
use crate::error::Result;
use crate::plan::BarrierPlan;

pub(super) fn replay(_map: &Grid, _plan: &mut BarrierPlan) -> Result<Vec<String>> {
    todo!()
}
