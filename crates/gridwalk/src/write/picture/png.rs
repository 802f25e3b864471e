//! A sheet as PNG.

use ab_glyph::OutlineCurve;
use base64::Engine;
use geo::Coord;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};
use tiny_skia::{
    Color, FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, PremultipliedColorU8,
    StrokeDash, Transform,
};

use crate::write::picture::scene::{Colour, Image};
use crate::write::picture::sheet::{Canvas, DASHES, Sheet, Stroke, font};

/// Filling takes more than linear time in the edges of a path, so long lines go in parts.
const POINTS_IN_A_PART: usize = 256;

pub(in crate::write) fn render(sheet: &Sheet<'_>) -> Vec<u8> {
    let mut pixmap = Pixmap::new(sheet.width, sheet.height).expect("a sheet's size is bounded");
    pixmap.fill(Color::WHITE);
    sheet.draw(&mut pixmap);
    let rgb: Vec<u8> = pixmap
        .pixels()
        .iter()
        .flat_map(|pixel| [pixel.red(), pixel.green(), pixel.blue()])
        .collect();
    encode(&rgb, sheet.width, sheet.height, ExtendedColorType::Rgb8)
}

/// An image as a `data:` address, for embedding.
pub(in crate::write) fn data_address(image: &Image) -> String {
    let png =
        encode(image.pixels.as_flattened(), image.width, image.height, ExtendedColorType::Rgba8);
    format!("data:image/png;base64,{}", base64::engine::general_purpose::STANDARD.encode(png))
}

fn encode(bytes: &[u8], width: u32, height: u32, layout: ExtendedColorType) -> Vec<u8> {
    let mut png = Vec::new();
    PngEncoder::new_with_quality(&mut png, CompressionType::Level(3), FilterType::NoFilter)
        .write_image(bytes, width, height, layout)
        .expect("the bytes match the size, and a vector takes any write");
    png
}

fn paint(Colour([red, green, blue]): Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, 255);
    paint
}

/// A line of one point is a dot.
fn path<'a>(lines: impl IntoIterator<Item = &'a [Coord]>) -> Option<Path> {
    let mut path = PathBuilder::new();
    for line in lines.into_iter().filter(|line| !line.is_empty()) {
        path.move_to(line[0].x as f32, line[0].y as f32);
        let rest = if line.len() == 1 { line } else { &line[1..] };
        rest.iter().for_each(|point| path.line_to(point.x as f32, point.y as f32));
    }
    path.finish()
}

impl Canvas for Pixmap {
    fn fill(&mut self, rings: &[Vec<Coord>], colour: Colour) {
        if let Some(path) = path(rings.iter().map(Vec::as_slice)) {
            self.fill_path(&path, &paint(colour), FillRule::EvenOdd, Transform::identity(), None);
        }
    }

    fn stroke(&mut self, lines: &[Vec<Coord>], Stroke { colour, width, dashed }: Stroke) {
        let dashes = DASHES.map(|share| (share * width) as f32);
        let stroke = tiny_skia::Stroke {
            width: width as f32,
            line_cap: LineCap::Round,
            line_join: LineJoin::Round,
            dash: StrokeDash::new(dashes.into(), 0.0).filter(|_| dashed),
            ..Default::default()
        };
        for line in lines {
            for from in (0..line.len().saturating_sub(1).max(1)).step_by(POINTS_IN_A_PART) {
                if let Some(path) = path([&line[from..line.len().min(from + POINTS_IN_A_PART + 1)]])
                {
                    self.stroke_path(&path, &paint(colour), &stroke, Transform::identity(), None);
                }
            }
        }
    }

    fn image(&mut self, image: &Image, corner: Coord) {
        let width = self.width() as usize;
        let rows = self.pixels_mut().chunks_mut(width).skip(corner.y as usize);
        for (row, source) in rows.zip(image.pixels.chunks(image.width as usize)) {
            for (under, &[red, green, blue, opacity]) in
                row[corner.x as usize..].iter_mut().zip(source)
            {
                let Colour([red, green, blue]) = Colour([under.red(), under.green(), under.blue()])
                    .towards(Colour([red, green, blue]), f64::from(opacity) / 255.0);
                *under = PremultipliedColorU8::from_rgba(red, green, blue, 255).unwrap_or(*under);
            }
        }
    }

    fn text(&mut self, text: &str, start: Coord, size: f64, colour: Colour) {
        let (scale, mut x) = (font::scale(size), start.x);
        for letter in text.chars() {
            if let Some(path) = glyph(letter) {
                let [scale, x, y] = [scale, x, start.y.round()].map(|value| value as f32);
                let place = Transform::from_row(scale, 0.0, 0.0, -scale, x, y);
                self.fill_path(&path, &paint(colour), FillRule::Winding, place, None);
            }
            x += font::advance(letter) * scale;
        }
    }
}

fn glyph(letter: char) -> Option<Path> {
    let mut path = PathBuilder::new();
    for curve in font::outline(letter) {
        let (OutlineCurve::Line(from, ..)
        | OutlineCurve::Quad(from, ..)
        | OutlineCurve::Cubic(from, ..)) = curve;
        if path.last_point().is_none_or(|last| (last.x, last.y) != (from.x, from.y)) {
            path.move_to(from.x, from.y);
        }
        match curve {
            OutlineCurve::Line(_, to) => path.line_to(to.x, to.y),
            OutlineCurve::Quad(_, a, to) => path.quad_to(a.x, a.y, to.x, to.y),
            OutlineCurve::Cubic(_, a, b, to) => path.cubic_to(a.x, a.y, b.x, b.y, to.x, to.y),
        }
    }
    path.finish()
}
