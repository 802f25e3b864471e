//! Replays routes on a site's exact geometry.

use geo::MultiPolygon;

use crate::Site;
use crate::error::Result;
use crate::plan::SitePlan;

pub(super) fn replay(_site: &Site, _plan: &mut SitePlan) -> Result<Vec<String>> {
    todo!()
}

/// The work ground that a plan leaves out, in metres.
pub(crate) struct LeftOut {
    pub missed: MultiPolygon,
    pub unreachable: MultiPolygon,
}

/// For pictures.
pub(crate) fn left_out(_site: &Site, _plan: &SitePlan) -> Result<LeftOut> {
    Ok(LeftOut { missed: MultiPolygon::empty(), unreachable: MultiPolygon::empty() })
}
