//! A mission as `QGC WPL 110`: twelve fields a line, parted by tabs, with home in row 0.

use super::{FRAME_ABOVE_HOME, Item, Mission};

const FRAME_ABOVE_SEA: u8 = 0;

pub(super) fn text(mission: &Mission) -> String {
    let mut text = String::from("QGC WPL 110\n");
    for (index, item) in
        [&Item::Waypoint(mission.home)].into_iter().chain(&mission.items).enumerate()
    {
        let (current, frame) =
            if index == 0 { (1, FRAME_ABOVE_SEA) } else { (0, FRAME_ABOVE_HOME) };
        let (command, [first, second], [lat, lon]) = item.fields();
        text += &format!(
            "{index}\t{current}\t{frame}\t{command}\t{first}\t{second}\t0\t0\t{lat:.8}\t{lon:.8}\t0\t1\n"
        );
    }
    text
}
