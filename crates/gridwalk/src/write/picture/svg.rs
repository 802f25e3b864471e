//! A sheet as SVG.

use geo::Coord;

use crate::write::picture::png;
use crate::write::picture::scene::{Colour, Image};
use crate::write::picture::sheet::{Canvas, DASHES, Sheet, Stroke, font};
use crate::write::words::{decimal, escaped};

/// The most lines in one path. Some XML readers refuse an attribute of 10 MB.
const LINES_IN_A_PATH: usize = 20_000;

pub(in crate::write) fn render(sheet: &Sheet<'_>, title: &str) -> String {
    let (width, height, title, family) = (sheet.width, sheet.height, escaped(title), font::FAMILY);
    let mut svg = Svg(format!(
        r##"<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="{family}" fill-rule="evenodd" stroke-linecap="round" stroke-linejoin="round">
<title>{title}</title>
<rect width="{width}" height="{height}" fill="#ffffff"/>
"##
    ));
    sheet.draw(&mut svg);
    svg.0 + "</svg>\n"
}

/// The lines as SVG path data. Each step is relative, between points rounded to `decimals`, so no
/// error builds up. A line of one point is a dot.
pub(in crate::write) fn path_data(lines: &[Vec<Coord>], decimals: usize) -> String {
    let parts = 10_f64.powi(decimals as i32);
    let text = |value: f64| decimal(value / parts, decimals);
    let mut data = String::new();
    for line in lines {
        let mut points = line.iter().map(|at| ((at.x * parts).round(), (at.y * parts).round()));
        let Some(mut last) = points.next() else { continue };
        data += &format!("M{} {}", text(last.0), text(last.1));
        for point in points.chain((line.len() == 1).then_some(last)) {
            data += &match (point.0 - last.0, point.1 - last.1) {
                (x, 0.0) => format!("h{}", text(x)),
                (0.0, y) => format!("v{}", text(y)),
                (x, y) => format!("l{} {}", text(x), text(y)),
            };
            last = point;
        }
    }
    data
}

struct Svg(String);

impl Canvas for Svg {
    fn fill(&mut self, rings: &[Vec<Coord>], colour: Colour) {
        self.0 += &format!("<path fill=\"{colour}\" d=\"{}\"/>\n", path_data(rings, 2));
    }

    fn stroke(&mut self, lines: &[Vec<Coord>], Stroke { colour, width, dashed }: Stroke) {
        let dashes = DASHES.map(|share| decimal(share * width, 2)).join(" ");
        let dashes = if dashed { format!(" stroke-dasharray=\"{dashes}\"") } else { String::new() };
        for lines in lines.chunks(LINES_IN_A_PATH) {
            self.0 += &format!(
                "<path fill=\"none\" stroke=\"{colour}\" stroke-width=\"{}\"{dashes} d=\"{}\"/>\n",
                decimal(width, 2),
                path_data(lines, 2)
            );
        }
    }

    fn image(&mut self, image: &Image, Coord { x, y }: Coord) {
        let (width, height, address) = (image.width, image.height, png::data_address(image));
        self.0 += &format!(
            "<image x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" style=\"image-rendering:pixelated\" xlink:href=\"{address}\"/>\n"
        );
    }

    fn text(&mut self, text: &str, start: Coord, size: f64, colour: Colour) {
        let [x, y, size] = [start.x, start.y, size].map(|value| decimal(value, 1));
        self.0 += &format!(
            "<text x=\"{x}\" y=\"{y}\" font-size=\"{size}\" fill=\"{colour}\">{}</text>\n",
            escaped(text)
        );
    }
}
