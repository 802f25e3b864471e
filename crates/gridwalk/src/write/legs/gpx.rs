//! Routes as GPX 1.1, with a track for each trip and a segment for each leg.

use super::gear;
use crate::write::placed::Placed;
use crate::write::timed_route::leg_name;
use crate::write::trips;
use crate::write::words::escaped;

pub(in crate::write) fn render(placed: Placed<'_>, title: &str) -> String {
    let plan = placed.plan;
    let mut gpx = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
         <gpx version=\"1.1\" creator=\"gridwalk\" xmlns=\"http://www.topografix.com/GPX/1/1\">\n\
         <metadata><name>{}</name></metadata>\n",
        escaped(title)
    );
    for (trip, route) in trips::of_site(plan) {
        gpx += &format!("<trk>\n<name>{}</name>\n", trip.name());
        for leg in &route.legs {
            gpx += "<trkseg>\n";
            // A segment has no field of its own, so each point names the leg.
            let gear = gear(plan, leg).map(|it| format!("<desc>{it}</desc>")).unwrap_or_default();
            for point in leg.points.iter().map(|&point| placed.on_globe(point)) {
                let (lon, lat, kind) = (point.x(), point.y(), leg_name(leg.kind));
                gpx += &format!(
                    "<trkpt lat=\"{lat}\" lon=\"{lon}\">{gear}<type>{kind}</type></trkpt>\n"
                );
            }
            gpx += "</trkseg>\n";
        }
        gpx += "</trk>\n";
    }
    gpx + "</gpx>\n"
}
