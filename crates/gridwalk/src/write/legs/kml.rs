//! Routes as KML, with a folder for each trip and a line for each leg.

use crate::plan::SitePlan;
use crate::write::picture::scene::palette;
use crate::write::timed_route::leg_name;
use crate::write::trips;
use crate::write::words::escaped;

pub(in crate::write) fn render(plan: &SitePlan, title: &str) -> String {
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
            let data = [("robot", trip.robot), ("trip", trip.number), ("tool", tool)]
                .map(|(key, value)| format!("<Data name=\"{key}\"><value>{value}</value></Data>"));
            let corners: Vec<_> = leg.points.iter().map(|point| format!("{point},0")).collect();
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
