//! Scenes of cell maps and of routes over them.

use super::routes::{self, Pens, Station};
use super::window::Window;
use super::{Item, Scene, Shape, Size, palette};
use crate::error::Result;
use crate::plan::CellPlan;
use crate::write::cells::board::{Board, Tile};
use crate::write::timed_route::{TimedRoute, centre};
use crate::write::trips::{self, Trip};
use crate::{CellRoute, Grid};

/// The most corners kept of the routes on a map that is too large for detail.
const SKETCHED_CORNERS: usize = 100_000;

pub(super) fn of_map(grid: &Grid) -> Scene {
    ground(&Board::of_map(grid)).1
}

pub(super) fn of_routes(map: &Grid, plan: &CellPlan) -> Result<Scene> {
    let (window, mut scene) = ground(&Board::of_routes(map, plan)?);
    let trips = trips::of_cells(plan);
    let stride = stride(window, plan.routes.iter());
    for &(trip, route) in &trips {
        let mut timed = TimedRoute::on_cells(trip, route, plan.job.turn_cost, stride);
        timed.corners.iter_mut().for_each(|corner| corner.at = corner.at - window.corner());
        scene.routes.push(timed);
    }
    if window.is_detailed() {
        let lane = Size { ground: 0.3, least: 0.9, most: 6.0 };
        let arrow = Size { ground: 0.46, least: 2.0, most: 9.0 };
        routes::draw(&mut scene, Pens::Cells { lane, arrow });
    } else {
        paint_routes(&mut scene, window, &trips);
    }
    let stations = plan.job.robots.iter().map(|placed| Station {
        start: centre(placed.start) - window.corner(),
        dock: centre(placed.dock) - window.corner(),
    });
    routes::mark(&mut scene, &stations.collect::<Vec<_>>());
    Ok(scene)
}

/// A scene with a layer for each kind of cell on the board.
pub(super) fn ground(board: &Board) -> (Window, Scene) {
    let window = Window::of(board);
    let mut scene = window.scene();
    for (tile, label, colour) in [
        (Tile::Wall, "wall", palette::WALL),
        (Tile::Transit, "transit ground", palette::TRANSIT),
        (Tile::Keepout, "keep-out", palette::KEEPOUT),
        (Tile::OutsideZone, "outside the zones", palette::OUTSIDE_ZONE),
        (Tile::Done, "done earlier", palette::DONE),
        (Tile::Twice, "entered twice", palette::TWICE),
        (Tile::LeftOut, "left out", palette::LEFT_OUT),
        (Tile::Unreachable, "unreachable", palette::UNREACHABLE),
        (Tile::From, "from", palette::FROM),
        (Tile::NearSide, "near side", palette::FROM.towards(palette::PAPER, 0.86)),
        (Tile::To, "to", palette::TO),
        (Tile::FarSide, "far side", palette::TO.towards(palette::PAPER, 0.86)),
        (Tile::Block, "block", palette::BLOCK),
    ] {
        scene.layer(label, window.cells(board, tile, colour));
    }
    (window, scene)
}

/// The moves between the corners that are kept of these routes.
pub(super) fn stride<'a>(window: Window, routes: impl Iterator<Item = &'a CellRoute>) -> usize {
    let turns =
        |route: &CellRoute| route.moves.windows(2).filter(|pair| pair[0] != pair[1]).count();
    let (moves, corners) =
        routes.fold((0, 0), |sum, route| (sum.0 + route.moves.len(), sum.1 + turns(route)));
    let most = if window.is_detailed() { 20 * SKETCHED_CORNERS } else { SKETCHED_CORNERS };
    if corners <= most { 1 } else { moves.div_ceil(SKETCHED_CORNERS) }
}

/// Where lines would be finer than a pixel, each pixel takes the colour of the route in it. The
/// image goes under the ground's, which thin it where they share a pixel.
fn paint_routes(scene: &mut Scene, window: Window, trips: &[(Trip, &CellRoute)]) {
    const SHADES: usize = 256;
    let (mut image, mut keys) = (window.blank_image(), Vec::new());
    let mut route_of_pixel = (trips.len() > 1).then(|| window.blank_image());
    for (index, &(trip, route)) in (0_u32..).zip(trips) {
        keys.push(routes::key(scene, trip));
        let shades: Vec<_> =
            (0..SHADES).map(|shade| routes::colour(trip, shade as f64 / SHADES as f64)).collect();
        let cells_to_a_shade = route.moves.len() / SHADES + 1;
        for (driven, cell) in route.cells().enumerate() {
            if let Some(at) = window.pixel(cell) {
                let [red, green, blue] = shades[driven / cells_to_a_shade].0;
                image.pixels[at] = [red, green, blue, 255];
                if let Some(owners) = &mut route_of_pixel {
                    owners.pixels[at] = (index << 8 | 255).to_be_bytes();
                }
            }
        }
    }
    // The page hides one of several routes by its pixels.
    keys.truncate(usize::from(route_of_pixel.is_none()));
    scene.route_of_pixel = route_of_pixel;
    let shape = Shape::Image { image, colour: palette::INK };
    scene.items.insert(0, Item { shape, keys, driven: true });
}
