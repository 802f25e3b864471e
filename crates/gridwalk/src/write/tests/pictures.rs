//! What pictures show, and where.

use geo::Coord;
use image::RgbImage;
use serde_json::json;

use super::{Case, FIELD, barrier, checked, drive, fleet, steered, tour};
use crate::plan::Body;
use crate::site::Frame;
use crate::write::cells::board::{Board, Tile};
use crate::write::content::Content;
use crate::write::picture::png;
use crate::write::picture::scene::{Colour, Scene, palette};
use crate::write::picture::sheet::Sheet;
use crate::write::{Format, Report};
use crate::{Cell, Grid, Ground, Map};

fn scene(case: &Case) -> Scene {
    Scene::of(Content::of(&case.0, Some(&case.1)).unwrap()).unwrap()
}

fn legend(scene: &Scene) -> String {
    scene.keys.iter().map(|key| &*key.label).collect::<Vec<_>>().join("; ")
}

fn decoded(png: &[u8]) -> RgbImage {
    image::load_from_memory(png).unwrap().into_rgb8()
}

/// The colours of the PNG at these positions, which are linear in a scene of cells or metres.
fn colours_at<const N: usize>(scene: &Scene, positions: [(f64, f64); N]) -> [Colour; N] {
    let sheet = Sheet::new(scene, "", &[]);
    let picture = decoded(&png::render(&sheet));
    let corner = scene.position(Coord::zero());
    positions.map(|(x, y)| {
        let at = sheet.plot + Coord { x: x - corner.x, y: (y - corner.y).abs() } * scene.zoom;
        Colour(picture.get_pixel(at.x as u32, at.y as u32).0)
    })
}

#[test]
fn each_kind_of_cell_has_its_colour_and_its_entry() {
    let scene = scene(&tour());
    assert_eq!(
        legend(&scene),
        "wall; transit ground; keep-out; done earlier; entered twice; unreachable; first to last; start"
    );
    let cells =
        [(4.0, 0.0), (5.0, 1.0), (3.0, 2.0), (2.0, 2.0), (0.3, 1.3), (5.0, 0.0), (0.0, 0.0)];
    use palette::{DONE, KEEPOUT, START, TRANSIT, TWICE, UNREACHABLE, WALL};
    assert_eq!(
        colours_at(&scene, cells),
        [WALL, TRANSIT, KEEPOUT, DONE, TWICE, UNREACHABLE, START]
    );
}

#[test]
fn robots_and_trips_have_colours_of_their_own() {
    let scene = scene(&fleet());
    assert!(legend(&scene).contains("robot 0, 2 trips; robot 1"), "{}", legend(&scene));
    let mut colours =
        scene.routes.iter().map(|route| palette::of_trip(route.trip).0).collect::<Vec<_>>();
    colours.sort_unstable();
    colours.dedup();
    assert_eq!(colours.len(), 3);
}

#[test]
fn a_barrier_shows_its_sides_blocks_and_proof() {
    let scene = scene(&barrier());
    let cells = [(0.0, 0.4), (4.0, 0.4), (2.0, 0.0), (1.0, 0.0)];
    use palette::{BLOCK, FROM, PROOF, TO};
    assert_eq!(colours_at(&scene, cells), [FROM, TO, BLOCK, PROOF]);
}

#[test]
fn monotone_sides_hold_only_what_their_moves_reach() {
    let mut case = barrier();
    let Body::Barrier(plan) = &mut case.1.body else { unreachable!() };
    (plan.job.from, plan.job.monotone) = (Cell::new(0, 1).into(), true);
    (plan.job.to, plan.blocked) = (Cell::new(2, 3).into(), vec![Cell::new(0, 2), Cell::new(2, 1)]);
    let board = Board::of_barrier(&Grid::sketch(".... ..#. ...."), plan).unwrap();
    use Tile::{Block, FarSide, From, NearSide, To, Wall, Work};
    let rows =
        [[Work, From, Block, FarSide], [Work, NearSide, Wall, FarSide], [Work, Block, FarSide, To]];
    assert_eq!(board.tiles, rows.as_flattened());
}

#[test]
fn a_site_shows_what_is_swept_and_missed_with_north_up() {
    let scene = scene(&drive(Frame::Metres));
    let places = [(4.0, 1.3), (4.0, 3.0), (0.02, 0.02), (-0.1, 2.0), (1.0, 1.0), (9.0, 3.0)];
    use palette::{END, LEFT_OUT, SITE_WALL, START, SWEPT, UNREACHABLE};
    assert_eq!(colours_at(&scene, places), [SWEPT, LEFT_OUT, UNREACHABLE, SITE_WALL, START, END]);
    assert!(legend(&scene).ends_with("lap; lane; transit, tool off; end; dock; start"));
}

#[test]
fn stripes_are_shaded_by_direction_and_reversing_has_its_own_colour() {
    let case = steered(Frame::Metres, |job| job.pattern = Some(crate::Pattern::Stripes));
    use palette::{REVERSING, STRIPE, SWEPT};
    let places = [(20.0, 5.35), (20.0, 13.35), (6.0, 13.0)];
    assert_eq!(colours_at(&scene(&case), places), [SWEPT, STRIPE, REVERSING]);
}

#[test]
fn a_wide_tool_leaves_the_margins_white() {
    let mut case = drive(Frame::Metres);
    case.site_plan().job.tool_width = 12.0;
    let places = [(5.0, 2.0), (4.25, -0.3), (10.35, 2.0)];
    assert_eq!(colours_at(&scene(&case), places), [palette::SWEPT, palette::PAPER, palette::PAPER]);
}

#[test]
fn axes_give_the_coordinates_that_a_user_types() {
    let svg = drive(FIELD).text(Format::Svg);
    assert!(svg.contains(">11.50010<") && svg.contains(">61.200020<"), "{svg}");
    let lone = |cell: Cell| match (cell.row(), cell.col()) {
        (700, 40) => Ground::Work,
        _ => Ground::Forbidden,
    };
    let map = Map::from(Grid::from_fn(2000, 100, lone).unwrap());
    let output = Report::new(&map).render(Format::Svg).unwrap();
    let svg = str::from_utf8(output.files()[0].bytes()).unwrap();
    assert!(svg.contains(">700<") && svg.contains(">40<") && !svg.contains(">0<"), "{svg}");
}

#[test]
fn a_long_map_is_drawn_within_bounds_in_the_order_of_driving() {
    let moves = "E".repeat(8999) + "S" + &"W".repeat(8999) + "N";
    let case = checked(
        &[".".repeat(9000), ".".repeat(9000)].join(" "),
        json!({"job": {"kind": "cover"}, "routes": [{"start": [0, 0], "moves": moves}]}),
    );
    let picture = decoded(case.report().render(Format::Png).unwrap().files()[0].bytes());
    assert!(picture.width() < 2600);
    let row = |y| (0..picture.width()).map(|x| picture.get_pixel(x, y).0).collect::<Vec<_>>();
    let late = [0.6, 0.9].map(|share| palette::in_order(share).0);
    let near = |a: [u8; 3], b: [u8; 3]| a.iter().zip(b).all(|(a, b)| a.abs_diff(b) < 4);
    let find =
        |row: &[[u8; 3]]| late.map(|colour| row.iter().position(|&pixel| near(pixel, colour)));
    assert!(
        (0..picture.height()).any(|y| matches!(find(&row(y)), [Some(a), Some(b)] if a > b + 500))
    );
}
