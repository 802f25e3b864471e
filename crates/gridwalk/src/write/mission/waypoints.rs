//! A mission or a fence as `QGC WPL 110`: twelve fields a line, parted by tabs.

use super::Mission;
use super::fence::{Fence, Ring};
use super::items::{DO_SET_RELAY, FRAME_ABOVE_HOME, Item, NAV_WAYPOINT};

const FRAME_ABOVE_SEA: u8 = 0;
const FENCE_INCLUSION: u16 = 5001;
const FENCE_EXCLUSION: u16 = 5002;
const FENCE_CIRCLE_EXCLUSION: u16 = 5004;

/// Row 0 is home.
pub(super) fn mission(mission: &Mission) -> String {
    let home = (FRAME_ABOVE_SEA, Item::placed(NAV_WAYPOINT, 0.0, mission.home));
    // Autopilots ignore a relay's frame, but programs that read these files may rely on it.
    let frame =
        |item: Item| if item.command == DO_SET_RELAY { FRAME_ABOVE_HOME } else { item.frame() };
    table([home].into_iter().chain(mission.items.iter().map(|&item| (frame(item), item))))
}

/// Each corner holds its ring's count of corners, which alone parts two rings.
pub(super) fn fence(fence: &Fence) -> String {
    let corners = fence.rings.iter().flat_map(|Ring { is_outline, corners }| {
        let command = if *is_outline { FENCE_INCLUSION } else { FENCE_EXCLUSION };
        let row = move |&at| (FRAME_ABOVE_SEA, Item::placed(command, corners.len() as f64, at));
        corners.iter().map(row)
    });
    let circle =
        |&(centre, radius)| (FRAME_ABOVE_SEA, Item::placed(FENCE_CIRCLE_EXCLUSION, radius, centre));
    table(corners.chain(fence.circles.iter().map(circle)))
}

fn table(rows: impl Iterator<Item = (u8, Item)>) -> String {
    let mut text = String::from("QGC WPL 110\n");
    for (index, (frame, item)) in rows.enumerate() {
        let Item { command, parameters: [first, second, third, fourth], altitude, .. } = item;
        let (current, [lat, lon]) = (u8::from(index == 0), item.latitude_and_longitude());
        text += &format!(
            "{index}\t{current}\t{frame}\t{command}\t{first}\t{second}\t{third}\t{fourth}\t\
             {lat:.8}\t{lon:.8}\t{altitude}\t1\n"
        );
    }
    text
}
