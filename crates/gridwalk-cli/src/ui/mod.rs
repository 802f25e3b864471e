//! `gridwalk ui`: the planner page, and the routes that it calls. `docs/ui.md` lists them.

mod api;
mod assets;
mod drives;
mod exports;
mod form;
mod jobs;
mod kept;
mod maps;
mod reply;
mod request;
mod server;
mod uploads;

use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use clap::ValueHint;
use gridwalk::ReadOptions;
use gridwalk::read::Source;

use self::api::Api;
use self::uploads::Uploads;
use crate::failure::{Failure, Result};
use crate::project::{self, Project};
use crate::{console, interrupt};

const EXAMPLES: &str = "\
Examples:
  gridwalk ui
  gridwalk ui lawn.kml
  gridwalk ui lawn.gridwalk
  gridwalk ui flat.yaml --port 8080 --no-browser";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The map or the project to open [default: none; open or draw one on the page]
    #[arg(value_hint = ValueHint::AnyPath)]
    map: Option<PathBuf>,
    /// The port on 127.0.0.1 [default: a free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Print the page's address, and open no browser
    #[arg(long)]
    no_browser: bool,
    /// Show a background map from this XYZ address, with {z}, {x} and {y} in it [default: none]
    #[arg(long, value_name = "URL", value_parser = tile_address, value_hint = ValueHint::Url)]
    tiles: Option<String>,
}

/// Serves until Ctrl-C.
pub fn run(args: Args) -> Result<()> {
    interrupt::listen();
    let project = args.map.as_deref().map(vet).transpose()?.flatten();
    let port = args.port.unwrap_or(0);
    let refusal = |cause| {
        Failure::bad_input(format!("cannot serve on 127.0.0.1:{port}: {cause}; try another --port"))
    };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(refusal)?;
    let token = token()?;
    // A browser sends what follows `#` to no server, so no tile server hears the token.
    let address = format!("http://{}/#token={token}", listener.local_addr().map_err(refusal)?);
    console::print(format!("{address}\n").as_bytes())?;
    console::tell("the planner is at this address; Ctrl-C ends it");
    if !args.no_browser && open::that_detached(&address).is_err() {
        console::tell("no browser could be started; open the address yourself");
    }
    server::serve(listener, token, Api::new(Uploads::new(args.map, project), args.tiles))
        .map_err(refusal)
}

/// Refuses a file that cannot be opened, and returns it if it is a project.
fn vet(path: &Path) -> Result<Option<Project>> {
    if project::is_named(path) {
        return Ok(Some(
            Project::read(path).map_err(|it| Failure::from(it).about(path.display()))?,
        ));
    }
    // What a setting can mend, such as a missing coordinate system, is asked for on the page.
    match Source::path(path).contents(ReadOptions::new(), &[]) {
        Err(error) if error.setting().is_none() => Err(error.into()),
        _ => Ok(None),
    }
}

fn token() -> Result<String> {
    let mut bytes = [0; 24];
    getrandom::fill(&mut bytes).map_err(|cause| {
        Failure::bad_input(format!("the system gives no random numbers for a token: {cause}"))
    })?;
    Ok(BASE64_URL_SAFE_NO_PAD.encode(bytes))
}

fn tile_address(text: &str) -> std::result::Result<String, &'static str> {
    let is_web = text.starts_with("http://") || text.starts_with("https://");
    match is_web && ["{z}", "{x}", "{y}"].iter().all(|field| text.contains(field)) {
        true => Ok(text.to_owned()),
        false => Err("write an address such as https://tiles.example/{z}/{x}/{y}.png"),
    }
}
