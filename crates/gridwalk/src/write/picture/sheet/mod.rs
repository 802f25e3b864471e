//! Lays a scene out on a sheet, with a heading, axes, a scale and a legend, for any [`Canvas`].

mod axes;
pub(in crate::write) mod font;
mod painter;

use geo::Coord;
pub(in crate::write) use painter::{Canvas, DASHES, Stroke};
use painter::{Painter, View};

use crate::write::picture::scene::{Colour, SAMPLE, Scene, Shape, palette, rectangle};
use crate::write::words::printable;

// Lengths on the sheet, before they grow with a large picture.
const MARGIN: f64 = 20.0;
const TEXT: f64 = 13.0;
const TITLE: f64 = 19.0;
const LINE: f64 = 21.0;
const TICK: f64 = 5.0;
const TICK_GAP: f64 = 48.0;
/// A scale bar is from this long to two and a half times this.
const SCALE_BAR: f64 = 56.0;
/// The summary's lines that head a picture.
const CAPTION_LINES: usize = 4;

pub(in crate::write) struct Sheet<'a> {
    scene: &'a Scene,
    title: String,
    caption: &'a [String],
    axes: [axes::Axis; 2],
    /// The factor by which text and marks grow, to stay readable on a large picture.
    growth: f64,
    /// The top left corners of the ground and of the legend, in pixels.
    pub plot: Coord,
    legend: Coord,
    pub width: u32,
    pub height: u32,
}

impl<'a> Sheet<'a> {
    pub fn new(scene: &'a Scene, title: &str, summary: &'a [String]) -> Self {
        let ground = pixels_of(scene);
        let growth = (ground.x.max(ground.y) / 1300.0).max(1.0);
        let axes = axes::of(scene, TICK_GAP * growth / scene.zoom);
        let caption = &summary[..summary.len().min(CAPTION_LINES)];

        let ticks = widest(axes[1].ticks.iter().map(|tick| &*tick.1).chain([axes[1].name]));
        let heading = MARGIN + TITLE + LINE * (caption.len() as f64 + 1.8);
        let plot = Coord { x: MARGIN + ticks + 2.0 * TICK, y: heading } * growth;
        let plot = Coord { x: plot.x.round(), y: plot.y.round() };
        let legend = plot + Coord { x: ground.x + 1.6 * MARGIN * growth, y: 0.0 };
        let labels = SAMPLE.x + 2.0 * TICK + widest(scene.keys.iter().map(|key| &*key.label));
        let width = (legend.x + (labels.max(2.5 * SCALE_BAR) + MARGIN) * growth)
            .max((widest(caption.iter().map(|line| &**line)) + 2.0 * MARGIN) * growth);
        let legend_height = LINE * (scene.keys.len() + 3) as f64 * growth;
        let height = plot.y + (ground.y + 2.0 * LINE * growth).max(legend_height) + MARGIN * growth;
        let (title, width, height) = (printable(title), width.ceil() as u32, height.ceil() as u32);
        Self { scene, title, caption, axes, growth, plot, legend, width, height }
    }

    pub fn draw(&self, canvas: &mut dyn Canvas) {
        let mut painter = Painter { canvas, growth: self.growth };
        let view = View { origin: self.plot, zoom: self.scene.zoom };
        // The grid goes over the ground, and under lines and marks. A wide tool's band, or a track,
        // may run off the ground, so the margins are cleared before they are written on.
        let items = &self.scene.items;
        let after = |is_last: fn(&Shape) -> bool| {
            items.iter().rposition(|item| is_last(&item.shape)).map_or(0, |at| at + 1)
        };
        let grid_at = after(Shape::is_ground);
        let margins_at = grid_at.max(after(|shape| matches!(shape, Shape::Lines { .. })));
        items[..grid_at].iter().for_each(|item| painter.shape(&item.shape, view));
        self.grid(&mut painter);
        items[grid_at..margins_at].iter().for_each(|item| painter.shape(&item.shape, view));
        let sheet = Coord { x: self.width.into(), y: self.height.into() };
        let margins =
            [rectangle(Coord::zero(), sheet), rectangle(self.plot, pixels_of(self.scene))];
        painter.canvas.fill(&margins, palette::PAPER);
        self.heading(&mut painter);
        self.axes(&mut painter);
        items[margins_at..].iter().for_each(|item| painter.shape(&item.shape, view));
        self.legend(&mut painter);
    }

    /// A bare map is there to read positions off; over a plan the grid would only distract.
    fn grid(&self, painter: &mut Painter<'_>) {
        if !self.scene.is_bare_map {
            return;
        }
        let (zoom, ground) = (self.scene.zoom, pixels_of(self.scene));
        let line =
            |from: (f64, f64), to: (f64, f64)| vec![self.plot + from.into(), self.plot + to.into()];
        let [across, down] =
            self.axes.each_ref().map(|axis| axis.ticks.iter().map(|tick| tick.0 * zoom));
        let lines = across.map(|x| line((x, 0.0), (x, ground.y)));
        let lines: Vec<_> = lines.chain(down.map(|y| line((0.0, y), (ground.x, y)))).collect();
        self.rule(painter, &lines, Colour::hex(0x7fa8d6), 0.6);
    }

    fn heading(&self, painter: &mut Painter<'_>) {
        let room = f64::from(self.width) / self.growth - 2.0 * MARGIN;
        let at = |line: usize| Coord { x: MARGIN, y: MARGIN + TITLE / 2.0 + LINE * line as f64 };
        let title = font::fitted(&self.title, TITLE, room);
        painter.text(
            &title,
            (at(0) - Coord { x: 0.0, y: 4.0 }) * self.growth,
            0.0,
            TITLE,
            palette::INK,
        );
        for (line, text) in (1..).zip(self.caption) {
            painter.text(text, at(line) * self.growth, 0.0, TEXT, palette::FAINT_INK);
        }
    }

    fn axes(&self, painter: &mut Painter<'_>) {
        let (zoom, ground) = (self.scene.zoom, pixels_of(self.scene));
        let (tick, line) = (TICK * self.growth, LINE * self.growth);
        let at = |x: f64, y: f64| self.plot + Coord { x, y };
        // Just outside the ground, which may be a single pixel high.
        let rim = Coord { x: 0.5, y: 0.5 } * self.growth;
        let mut frame = rectangle(self.plot - rim, ground + rim * 2.0);
        frame.push(frame[0]);
        let mut rules = vec![frame];
        let mut label = |text: &str, at, align| painter.text(text, at, align, TEXT, palette::INK);
        let [across, down] = &self.axes;
        for (x, value) in across.ticks.iter().map(|tick| (tick.0 * zoom, &tick.1)) {
            rules.push(vec![at(x, ground.y), at(x, ground.y + tick)]);
            label(value, at(x, ground.y + 0.75 * line), 0.5);
        }
        for (y, value) in down.ticks.iter().map(|tick| (tick.0 * zoom, &tick.1)) {
            rules.push(vec![at(-tick, y), at(0.0, y)]);
            label(value, at(-2.0 * tick, y), 1.0);
        }
        label(across.name, at(ground.x / 2.0, ground.y + 1.7 * line), 0.5);
        label(down.name, at(-2.0 * tick, -0.8 * line), 1.0);
        self.rule(painter, &rules, palette::INK, 1.0);
    }

    fn legend(&self, painter: &mut Painter<'_>) {
        let at = |x: f64, y: f64| self.legend + Coord { x, y } * self.growth;
        for (row, key) in self.scene.keys.iter().enumerate() {
            let top = LINE * row as f64;
            let view = View { origin: at(0.0, top), zoom: self.growth };
            key.sample.iter().for_each(|shape| painter.shape(shape, view));
            let beside = at(SAMPLE.x + 2.0 * TICK, top + SAMPLE.y / 2.0);
            painter.text(&key.label, beside, 0.0, TEXT, palette::INK);
        }
        let unit = self.scene.zoom / self.growth;
        let (length, name) = axes::scale_bar(self.scene, SCALE_BAR / unit);
        let (long, y) = (length * unit, LINE * (self.scene.keys.len() + 1) as f64);
        let bar = vec![at(0.0, y - TICK), at(0.0, y), at(long, y), at(long, y - TICK)];
        self.rule(painter, &[bar], palette::INK, 1.6);
        painter.text(&name, at(0.0, y + 0.6 * LINE), 0.0, TEXT, palette::INK);
    }

    fn rule(&self, painter: &mut Painter<'_>, lines: &[Vec<Coord>], colour: Colour, width: f64) {
        painter.canvas.stroke(lines, Stroke { colour, width: width * self.growth, dashed: false });
    }
}

/// The size of the ground, in whole pixels.
fn pixels_of(scene: &Scene) -> Coord {
    Coord { x: (scene.size.x * scene.zoom).ceil(), y: (scene.size.y * scene.zoom).ceil() }
}

fn widest<'a>(texts: impl Iterator<Item = &'a str>) -> f64 {
    texts.map(|text| font::width(text, TEXT)).fold(0.0, f64::max)
}
