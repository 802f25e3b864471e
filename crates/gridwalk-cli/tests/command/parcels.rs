//! From a file of parcels to a terminal's files, and back.

use serde_json::Value;

use crate::scratch::Scratch;

fn shown(scratch: &Scratch, map: &str) -> Value {
    serde_json::from_str(&scratch.run(&format!("show {map} --json")).exits(0).out).unwrap()
}

#[test]
fn parcels_are_listed_and_one_has_to_be_chosen() {
    let scratch = Scratch::new();
    assert_eq!(
        shown(&scratch, "examples/parcels.zip")["areas"][1]["attributes"]["Block"],
        "412-08"
    );
    assert!(scratch.run("show examples/parcels.zip").exits(0).out.contains("#2 Pit field: "));
    scratch.run("show examples/parcels.zip -o all.png").exits(2).says("--area");
    scratch.run("cover examples/parcels.zip --tool-width 12").exits(2).says("--area");
}

#[test]
fn a_terminals_files_read_back_with_their_ground_and_their_ab_line() {
    let scratch = Scratch::new();
    let parcel = "examples/parcels.zip --area Block=412-08";
    let first = scratch.plan(&format!("cover {parcel} --tool-width 12 --battery 20min --trips 1"));
    scratch.write("first.json", first.to_string());
    scratch.run("check examples/parcels.zip first.json -o TASKDATA/TASKDATA.XML -o agopengps:Pit -o isoxml:stick.zip -o agopengps:Packed.zip").exits(0);
    let xml = scratch.read("TASKDATA/TASKDATA.XML");
    assert!(xml.contains(r#"C="Pit field""#) && xml.contains(r#"<PLN A="6">"#), "{xml}");
    let rest = scratch.plan("cover examples/parcels.zip --resume first.json --trips 1");
    assert_eq!(rest["job"]["areas"], first["job"]["areas"]);
    let area = |map: &Value| map["work_m2"].as_f64().unwrap();
    let own = area(&shown(&scratch, parcel));
    for (written, is_edge) in
        [("TASKDATA", false), ("stick.zip", false), ("Pit", true), ("Packed.zip", true)]
    {
        let map = shown(&scratch, written);
        assert!((area(&map) - own).abs() < 1.0 && map["obstacles"] == 1, "{map}");
        let again = scratch.plan(&format!("cover {written} --tool-width 12 --along '#1'"));
        assert_eq!(again["job"]["along"] != map["ab_lines"][0]["ends"], is_edge);
        scratch.run(&format!("cover {written} --tool-width 12 --along x")).exits(2).says("#1 for");
    }
    scratch.run("cover Pit --tool-width 12 -o agopengps:Pit").exits(2).says("is an input");
}

#[test]
fn an_image_with_a_resolution_is_a_site() {
    let scratch = Scratch::new();
    let cells = shown(&scratch, "examples/floor-plan.png")["work_cells"].as_f64().unwrap();
    assert_eq!(shown(&scratch, "examples/floor-plan.png --resolution 0.5")["work_m2"], cells / 4.0);
    scratch.run("show --board 2x2 --crs EPSG:25832").exits(2).says("--crs is for");
}
