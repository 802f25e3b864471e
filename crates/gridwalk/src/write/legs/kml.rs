//! Routes as KML, with a folder for each trip and a line for each leg.

use super::gear;
use crate::write::picture::scene::palette;
use crate::write::placed::Placed;
use crate::write::timed_route::leg_name;
use crate::write::trips;
use crate::write::words::escaped;

pub(in crate::write) fn render(placed: Placed<'_>, title: &str) -> String {
    let plan = placed.plan;
    let mut kml = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
         <kml xmlns=\"http://www.opengis.net/kml/2.2\">\n<Document>\n<name>{}</name>\n",
        escaped(title)
    );
    let trips = trips::of_site(plan);
    for &(trip, _) in &trips {
        let [red, green, blue] = palette::of_trip(trip).0;
        for (tool, opacity, width) in [(1, "ff", 3), (0, "99", 1)] {
            kml += &format!(
                "<Style id=\"tool{tool}{}\"><LineStyle><color>{opacity}{blue:02x}{green:02x}{red:02x}</color>\
                 <width>{width}</width></LineStyle></Style>\n",
                trip.suffix()
            );
        }
    }
    for (trip, route) in trips {
        kml += &format!("<Folder>\n<name>{}</name>\n", trip.name());
        for leg in route.legs.iter().filter(|leg| leg.points.len() > 1) {
            let (name, tool) = (leg_name(leg.kind), usize::from(leg.kind.is_working()));
            let numbers = [("robot", trip.robot), ("trip", trip.number), ("tool", tool)];
            let texts = [("gear", gear(plan, leg)), ("area", leg.area())];
            let data: Vec<_> = (numbers.map(|(key, number)| (key, number.to_string())).into_iter())
                .chain(texts.into_iter().filter_map(|(key, text)| Some((key, escaped(text?)))))
                .map(|(key, value)| format!("<Data name=\"{key}\"><value>{value}</value></Data>"))
                .collect();
            let corner = |&point| format!("{},0", placed.on_globe(point));
            let corners: Vec<_> = leg.points.iter().map(corner).collect();
            kml += &format!(
                "<Placemark><name>{name}</name><styleUrl>#tool{tool}{}</styleUrl>\
                 <ExtendedData>{}</ExtendedData>\n<LineString><tessellate>1</tessellate>\
                 <coordinates>{}</coordinates></LineString></Placemark>\n",
                trip.suffix(),
                data.concat(),
                corners.join(" ")
            );
        }
        kml += "</Folder>\n";
    }
    kml + "</Document>\n</kml>\n"
}
