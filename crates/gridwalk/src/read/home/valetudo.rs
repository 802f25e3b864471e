//! Valetudo's maps: the floor and its rooms as pixels, and no-go areas, walls and the charger in
//! centimetres. Their y runs down, so it is negated.

use std::io::Read;

use geo::{BooleanOps, MultiPolygon};
use serde::Deserialize;
use serde_json::Value;

use crate::error::{Error, Result};
use crate::limits::{Limit, setting_within};
use crate::read::field::{Numbers, Path, dock_on_the_ground};
use crate::read::input::Input;
use crate::read::track::Recorder;
use crate::read::{json, text};
use crate::site::{Frame, Label, Raster};
use crate::units::Units;
use crate::warning::WarningKind;
use crate::{Area, NamedArea, Position, Site, Track};

const BYTES: Limit = Limit::new(1 << 24, "bytes of a Valetudo map", "export the map again");
/// It holds for the sum of the runs, and for the sum of the boxes round the floor and each room.
const PIXELS: Limit = Limit::new(1 << 25, "pixels of a Valetudo map", "export the map again");
const LAYERS: Limit = Limit::new(256, "layers", "join some rooms");
/// The metres that are kept from a thing that the camera saw, for which the map has no size.
const THING_RADIUS: f64 = 0.1;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct File {
    /// In centimetres.
    pixel_size: f64,
    layers: Vec<Layer>,
    #[serde(default)]
    entities: Vec<Entity>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Layer {
    #[serde(rename = "type")]
    kind: String,
    /// x and y, again and again.
    #[serde(default)]
    pixels: Vec<i32>,
    /// x, y and the length of a run to the right, again and again.
    #[serde(default)]
    compressed_pixels: Vec<i64>,
    #[serde(default)]
    meta_data: serde_json::Map<String, Value>,
}

#[derive(Deserialize)]
struct Entity {
    #[serde(rename = "type")]
    kind: String,
    #[serde(default)]
    points: Vec<f64>,
}

pub(crate) fn shows(input: &Input<'_>) -> bool {
    deflated(input.bytes).is_some() || json::has_words(input, &["ValetudoMap"])
}

/// The map as it is sent over MQTT: a zlib stream, bare or in a text chunk of a blank PNG.
fn deflated(bytes: &[u8]) -> Option<&[u8]> {
    const CHUNK: &[u8] = b"zTXtValetudoMap\0\0";
    match bytes {
        [0x78, 0x01 | 0x9c | 0xda, ..] => Some(bytes),
        [0x89, b'P', b'N', b'G', ..] => {
            let at = bytes.windows(CHUNK.len()).position(|window| window == CHUNK)?;
            Some(&bytes[at + CHUNK.len()..])
        }
        _ => None,
    }
}

/// The path that the robot has driven in its latest run.
pub(crate) fn track(input: &Input<'_>) -> Result<Track> {
    let mut recorder = Recorder::new(Some(Units::Metres));
    let mut file = parse(input)?;
    file.entities.retain(|entity| !entity.points.is_empty());
    for path in file.entities("path")? {
        recorder.lift();
        path.iter().try_for_each(|at| recorder.add([at.x(), at.y()], None, true))?;
    }
    if recorder.last().is_none() {
        return Err(Error::bad_input("the map holds no driven path; export it after a run"));
    }
    recorder.finish()
}

fn parse(input: &Input<'_>) -> Result<File> {
    let (mut inflated, mut bytes) = (Vec::new(), input.bytes);
    if let Some(deflated) = deflated(bytes) {
        let mut stream = flate2::bufread::ZlibDecoder::new(deflated).take(BYTES.most + 1);
        stream.read_to_end(&mut inflated).map_err(|cause| {
            Error::bad_input(format!("the deflated map cannot be unpacked: {cause}; save it again"))
        })?;
        bytes = &inflated;
    }
    BYTES.admit(bytes.len() as u64)?;
    let text = text::decode(bytes)?;
    if text.is_garbled {
        input.note_garbled();
    }
    let mut file: File = json::parse(&text.letters, "a Valetudo map")?;
    setting_within("pixelSize", file.pixel_size, 0.1..=100.0).map_err(Error::without_setting)?;
    LAYERS.admit(file.layers.len() as u64)?;
    let kinds = file.layers.iter_mut().map(|layer| &mut layer.kind);
    for kind in kinds.chain(file.entities.iter_mut().map(|entity| &mut entity.kind)) {
        *kind = kind.trim().to_ascii_lowercase();
    }
    Ok(file)
}

pub(crate) fn read(input: &Input<'_>) -> Result<Site> {
    let file = parse(input)?;
    let mut canvas = Canvas { resolution: file.pixel_size / 100.0, pixels: 0 };
    let runs = |kinds: &[&str]| -> Result<Vec<_>> {
        let layers = file.layers.iter().filter(|layer| kinds.contains(&layer.kind.as_str()));
        Ok(layers.map(Layer::runs).collect::<Result<Vec<_>>>()?.concat())
    };
    let floor = canvas.trace(&runs(&["floor", "segment"])?, &runs(&["wall"])?)?;
    let forbidden = file.barriers(canvas.resolution)?.near(Frame::Metres, &floor)?;
    let free = if forbidden.0.is_empty() { floor } else { floor.difference(&forbidden) };
    if free.0.is_empty() {
        return Err(Error::bad_input(
            "the map has no free floor; let the robot map the home first",
        ));
    }

    let mut site = Site { forbidden, ..Site::floor(free, canvas.resolution / 2.0) };
    for (number, room) in (1..).zip(file.layers.iter().filter(|layer| layer.kind == "segment")) {
        let ground = canvas.trace(&room.runs()?, &[])?.intersection(&site.work);
        site.areas.push(NamedArea::new(number, room.label(), ground));
    }
    if let Some(&charger) = file.entities("charger_location")?.concat().first() {
        dock_on_the_ground(&mut site, charger);
    }
    let is_known = |layer: &&Layer| matches!(layer.kind.as_str(), "floor" | "segment" | "wall");
    if let Some(layer) = file.layers.iter().find(|layer| !is_known(layer)) {
        let message =
            format!("layers of the unknown type {} are skipped", text::quoted(&layer.kind));
        site.warnings.add(WarningKind::Ignored, message);
    }
    if let count @ 1.. = file.entities("no_mop_area")?.len() {
        let message = format!(
            "no-mop areas are worked, as a vacuum does: {count} in all; for a mop, give each as a keep-out"
        );
        site.warnings.add(WarningKind::Ignored, message);
    }
    Ok(site)
}

impl File {
    /// The points of each entity of this kind, in metres.
    fn entities(&self, kind: &str) -> Result<Vec<Vec<Position>>> {
        let points = |entity: &Entity| match entity.points.as_chunks() {
            (pairs @ [_, ..], []) => {
                pairs.iter().map(|[x, y]| Position::new(x / 100.0, 0.0 - y / 100.0)).collect()
            }
            _ => {
                Err(Error::bad_input(format!("a {kind} has no whole points; export the map again")))
            }
        };
        self.entities.iter().filter(|entity| entity.kind == kind).map(points).collect()
    }

    /// The no-go areas, the virtual walls at a pixel's width, and the things that the camera saw.
    fn barriers(&self, resolution: f64) -> Result<Area> {
        let (mut polygons, mut walls) = (Vec::new(), self.entities("virtual_wall")?);
        for ring in self.entities("no_go_area")? {
            if Path::new(&ring, Numbers::Metres).is_flat() {
                walls.push(ring)
            } else {
                polygons.push(vec![ring])
            }
        }
        for wall in walls {
            polygons.extend(Path::new(&wall, Numbers::Metres).widened(resolution / 2.0)?);
        }
        let things = self.entities("obstacle")?.concat();
        polygons.extend(
            things.iter().map(|&at| Path::new(&[at], Numbers::Metres).disc(THING_RADIUS, true)),
        );
        Ok(Area::polygons(polygons))
    }
}

/// x, y and a length, in pixels.
type Run = [i64; 3];

impl Layer {
    fn runs(&self) -> Result<Vec<Run>> {
        let ((runs, odd), (pixels, stray)) =
            (self.compressed_pixels.as_chunks(), self.pixels.as_chunks());
        let is_sound =
            |&[x, y, length]: &Run| length >= 0 && i32::try_from(x).and(i32::try_from(y)).is_ok();
        if !odd.is_empty() || !stray.is_empty() || !runs.iter().all(is_sound) {
            return Err(Error::bad_input(
                "a layer's list of pixels is damaged; export the map again",
            ));
        }
        let single = pixels.iter().map(|&[x, y]| [x.into(), y.into(), 1]);
        Ok(runs.iter().copied().filter(|run| run[2] > 0).chain(single).collect())
    }

    /// A room without a name goes by its id, as in Valetudo.
    fn label(&self) -> Label {
        let value =
            |key: &str| Some((key.to_owned(), json::text_of(self.meta_data.get(key)?.clone())?));
        let label =
            Label::of(["name", "segmentId", "material"].into_iter().filter_map(value).collect());
        Label {
            name: label.name.clone().or(label.attribute("segmentId").map(str::to_owned)),
            ..label
        }
    }
}

struct Canvas {
    resolution: f64,
    /// Those that were painted or traced so far.
    pixels: u64,
}

impl Canvas {
    fn spend(&mut self, pixels: u64) -> Result<()> {
        self.pixels = self.pixels.saturating_add(pixels);
        PIXELS.admit(self.pixels)
    }

    /// The outline of `runs` less `walls`.
    fn trace(&mut self, runs: &[Run], walls: &[Run]) -> Result<MultiPolygon> {
        runs.iter().chain(walls).try_for_each(|run| self.spend(run[2] as u64))?;
        let boxes = runs.iter().map(|&[x, y, length]| [x, y, x + length, y + 1]);
        let Some([left, top, right, bottom]) =
            boxes.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])
        else {
            return Ok(MultiPolygon::empty());
        };
        let (width, height) = ((right - left) as usize, (bottom - top) as usize);
        self.spend((width as u64 + 2).saturating_mul(height as u64 + 2))?;
        let mut inside = vec![false; width * height];
        for (runs, is_floor) in [(runs, true), (walls, false)] {
            for &[x, y, length] in runs.iter().filter(|run| (top..bottom).contains(&run[1])) {
                let [from, to] = [x, x + length].map(|x| (x.clamp(left, right) - left) as usize);
                inside[(y - top) as usize * width..][from..to].fill(is_floor);
            }
        }
        let resolution = self.resolution;
        let origin = Position::new(left as f64 * resolution, -bottom as f64 * resolution)?;
        Raster { width, height, resolution, origin, yaw: 0.0 }.trace(inside.into_iter())
    }
}
