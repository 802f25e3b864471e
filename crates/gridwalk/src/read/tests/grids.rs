use image::{Rgba, RgbaImage};

use super::*;
use crate::{Cell, CellSet, Grid};

const GRID: &str = "....#\n.#...\n.....\n";
const MOVING_AI: &str = "type octile\nheight 3\nwidth 5\nmap\n.GS.@\n.W...\n.....\n";

fn parse(text: impl AsRef<[u8]>) -> Result<Grid> {
    read::Source::bytes("grid", text.as_ref()).grid()
}

/// The grid with these words for its cells, and `gap` between them.
fn table(free: &str, wall: &str, gap: &str) -> String {
    let cell = |letter| if letter == '.' { free } else { wall };
    GRID.lines().map(|row| row.chars().map(cell).collect::<Vec<_>>().join(gap) + "\n").collect()
}

#[test]
fn every_spelling_gives_the_clean_grid() {
    let csv = table("0", "1", ",");
    let spellings = [
        GRID.into(),
        GRID.trim().into(),
        MOVING_AI.into(),
        MOVING_AI.replace("height 3\nwidth 5", "width 5\nheight 3"),
        table("*", "X", ""),
        table("0", "1", ""),
        table(".", "@", " "),
        table("0", "x", "\t"),
        table("0", "1", ", "),
        table("\"0\"", "\"1\"", ","),
        table("0,00", "1,00", ";"),
        table("0.000e+00", "1.000e+00", " "),
        format!("3 5\n{GRID}"),
        format!("5,3\n{csv}"),
        format!("0,1,2,3,4\n{csv}"),
        format!("A,B,C,D,E\n{csv}"),
        format!("sep=,\n{csv},,,,\n"),
        (0..)
            .zip(csv.lines())
            .fold(",0,1,2,3,4".into(), |all, (n, row)| format!("{all}\n{n},{row}")),
        (1..)
            .zip(csv.lines())
            .fold("\"\",V1,V2,V3,V4,V5".into(), |all, (n, row)| format!("{all}\n\"{n}\",{row}")),
        csv.lines().map(|row| format!(",,{row},\n")).collect(),
        GRID.lines().map(|row| format!("    {row}\n")).collect(),
    ];
    for text in spellings {
        for bytes in resaved(&text).into_iter().chain([text.clone().into()]) {
            assert_eq!(parse(bytes).map(|grid| grid.to_string()).as_deref(), Ok(GRID), "{text}");
        }
    }
}

#[test]
fn two_digits_are_a_row_unless_they_must_be_a_size() {
    assert_eq!(parse("1 1\n0 1\n").unwrap().to_string(), "##\n.#\n");
    assert_eq!(parse("1 1\n~\n").unwrap().to_string(), "~\n");
    assert_refused(parse(format!("4 5\n{GRID}")), "line 1: this line announces a size of 4 by 5");
}

#[test]
fn a_skipped_title_or_empty_row_is_reported() {
    for title in
        ["Ground floor, east wing\n\n", "# 5x3 map\n", "Floor\n", "Floor 1, east wing\n", "一楼\n"]
    {
        let grid = parse(format!("{title}{GRID}")).unwrap();
        assert_eq!(grid.to_string(), GRID);
        assert_warns(&grid.warnings, "line 1 is taken for a title");
    }
    assert_warns(&parse("1,0\n,\n0,0\n").unwrap().warnings, "line 2 is empty");
}

#[test]
fn a_slip_is_an_error_and_never_a_shifted_wall() {
    for (text, words) in [
        ("....\n..\n", "line 2: this row has 2 cells, but line 1 has 4"),
        ("....\n.%..\n", "line 2: letter 2 is '%'"),
        ("S..G\n....\n", "line 1: letter 1 is 'S'"),
        ("S . . G\n. . . .\n", "line 1: cell 1 is \"S\""),
        ("WWWW\nW..W\n", "line 1: letter 1 is 'W'"),
        ("####\n#  #\n", "line 2: letter 2 is ' '"),
        ("..#\n ..#\n", "line 2: this row does not start"),
        ("0,1,\n,0,1\n", "line 2: this row does not start"),
        ("0,,1\n", "cell 2 is empty"),
        ("0,0,0\n0,2,0\n", "line 2: cell 2 is \"2\""),
        ("NaN,0\n0,0\n", "line 1: cell 1 is \"NaN\""),
        ("about 0,0,1\n0,0,0\n", "line 1: cell 1 is \"about 0\""),
        ("n/a 0 0 1\n0 0 0 0\n", "line 1: cell 1 is \"n/a\""),
        ("00 01\n", "cell 1 is \"00\""),
        (",,\n", "no row of cells"),
    ] {
        assert_refused(parse(text), words);
    }
}

#[test]
fn a_moving_ai_map_is_held_to_its_header() {
    for (from, to, words) in [
        ("height 3", "height 4", "ends after 3 rows"),
        ("height 3", "height 2", "line 7: the map goes on"),
        ("width 5", "width 6", "line 5: this row has 5 cells"),
        ("width 5", "width five", "line 3: \"five\" is no size"),
        ("width 5", "width 4000000000", "limit of 67108864"),
        ("width 5\n", "", "the size is missing"),
        ("W", "?", "line 6: letter 2 is '?'"),
    ] {
        assert_refused(parse(MOVING_AI.replace(from, to)), words);
    }
}

#[test]
fn a_bare_image_is_blocked_where_it_looks_dark_on_white() {
    let colours = [[127, 127, 127, 255], [128, 128, 128, 255], [0, 0, 0, 0], [255, 0, 0, 255]];
    let folder = Folder::new();
    let path = folder.0.path().join("plan.png");
    RgbaImage::from_fn(4, 1, |x, _| Rgba(colours[x as usize])).save(&path).unwrap();
    let Ok(Map::Cells(grid)) = folder.map("no extension", std::fs::read(path).unwrap()) else {
        panic!("not read as cells");
    };
    assert_eq!(grid.to_string(), "#..#\n");
    assert_warns(folder.map("slam.pgm", "P2 3 1 255 0 205 254").unwrap().warnings(), "ROS map");
    assert_refused(folder.map("huge.pgm", "P5\n900000 900000\n255\n."), "limit of 67108864");
    assert_refused(folder.map("short.pgm", "P5\n9 9\n255\n."), "cannot be decoded");
}

#[test]
fn a_mask_marks_its_blocked_cells_at_the_scale() {
    let (folder, board) = (Folder::new(), Grid::board(1, 2).unwrap());
    let mask = read::Source::path(folder.save("mask.txt", ".#")).mask(&board, 2).unwrap();
    let (scaled, right) = (board.scaled(2).unwrap(), [Cell::new(0, 2), Cell::new(1, 3)]);
    assert_eq!(mask.mask(&scaled), CellSet::rectangle(right[0], right[1]).mask(&scaled));
    assert_refused(
        read::Source::path(folder.save("wide.txt", "..#")).mask(&board, 1),
        "the mask has 1x3 cells",
    );
}

#[test]
fn a_header_or_a_column_that_may_be_lost_is_never_passed_over() {
    for text in [",0,1\n0,0,1\n1,0,0\n", "0,1\n0.0,1.0\n0.0,0.0\n", "V1;V2\n0;1\n0;0\n"] {
        let grid = parse(text).unwrap();
        assert_eq!((grid.to_string().as_str(), grid.warnings.len()), (".#\n..\n", 0), "{text}");
    }
    assert_refused(parse(",0,1\n0,1,0\n0,0,0\n"), "line 2: this row does not start");
    assert_warns(&parse("0,1\n0,0\n").unwrap().warnings, "if it is a header");
    assert_warns(&parse("1\t0\t\n0\t0\t\n").unwrap().warnings, "the last column is empty");
    assert_warns(&parse(",1,0\n,0,0\n").unwrap().warnings, "the first column is empty");
}

#[test]
fn a_jpeg_that_is_cut_short_is_refused_even_with_a_thumbnail() {
    let mut jpeg = std::io::Cursor::new(Vec::new());
    let noise = image::GrayImage::from_fn(64, 64, |x, y| image::Luma([(x * y * 37) as u8]));
    noise.write_to(&mut jpeg, image::ImageFormat::Jpeg).unwrap();
    let mut jpeg = jpeg.into_inner();
    jpeg.splice(2..2, [0xff, 0xe5, 0, 6, 0xff, 0xda, 0xff, 0xd9]);
    assert!(Folder::new().map("whole.jpg", [&jpeg[..], b"trailer"].concat()).is_ok());
    assert_refused(Folder::new().map("half.jpg", &jpeg[..jpeg.len() - 200]), "cut short");
}

#[test]
fn a_foreign_file_is_called_by_its_name() {
    for (content, words) in [
        ("%PDF-1.7", "a PDF"),
        ("#ROSBAG V2.0\n", "a ROS bag"),
        ("  0\nSECTION\n  2\n", "a DXF drawing"),
        ("<?xml version='1.0'?><svg/>", "an SVG drawing"),
        ("<wfs:FeatureCollection/>", "GML"),
        (r#"{"features": [{"geometry": {"rings": []}}]}"#, "Esri JSON"),
    ] {
        assert_refused(Folder::new().map("download", content), words);
    }
}
