//! How a ruleset's drawing code reaches the page. What it draws is tested in a browser.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use reprise_core::simulate::Simulation;
use reprise_core::{DrawingFile, Registry, Seed};
use reprise_viewer::{Replay, page};

/// The paths of all files under `folder`, each after `prefix`.
fn paths_in(folder: &Path, prefix: &str) -> BTreeSet<String> {
    let mut paths = BTreeSet::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let path = format!("{prefix}{}", entry.file_name().to_str().unwrap());
        if entry.path().is_dir() {
            paths.extend(paths_in(&entry.path(), &format!("{path}/")));
        } else {
            paths.insert(path);
        }
    }
    paths
}

/// A registry whose only game is Xiangqi's rules with these files, each a path and its text.
fn drawn_by(files: &[(&'static str, &'static str)]) -> Registry {
    let files: Vec<_> = files.iter().map(|&(path, text)| DrawingFile { path, text }).collect();
    let xiangqi = Registry::builtin().unwrap().latest("xiangqi").unwrap().clone();
    Registry::new().with(xiangqi.with_drawing(files.leak()))
}

fn offline_page(registry: &Registry, ruleset: &str) -> std::io::Result<String> {
    let log = Simulation::new(registry.latest(ruleset).unwrap(), Seed([7; 32])).play(0).unwrap();
    page::offline(&Replay::of(reprise_verifier::judge(log.into(), registry), registry))
}

/// The script's last statement, which hands the games' renderers to the shell.
fn start_call(page: &str) -> &str {
    page.lines().rfind(|line| line.contains(".start([")).unwrap()
}

#[test]
fn each_game_lists_every_file_in_its_web_folder() {
    let registry = Registry::builtin().unwrap();
    let games = Path::new(env!("CARGO_MANIFEST_DIR")).join("../games");
    for game in fs::read_dir(games).unwrap().map(Result::unwrap) {
        let name = game.file_name().into_string().unwrap();
        let drawing = registry.latest(&name).unwrap().drawing();
        let listed: BTreeSet<_> = drawing.iter().map(|file| file.path.to_owned()).collect();
        let web = game.path().join("web");
        let found = if web.exists() { paths_in(&web, "") } else { BTreeSet::new() };
        assert_eq!(listed, found, "update `drawing_files!` in games/{name}/src/ruleset.rs");
    }
}

#[test]
fn the_shell_lists_every_file_in_its_web_folder() {
    let list = include_str!("../src/shell.rs");
    for path in paths_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("web"), "") {
        assert!(list.contains(&format!("\"{path}\"")), "add {path} to viewer/src/shell.rs");
    }
}

#[test]
fn an_offline_page_has_only_its_own_game_and_the_served_page_has_all() {
    let registry = Registry::builtin().unwrap();
    let offline = offline_page(&registry, "duel").unwrap();
    let served = page::served(&registry).unwrap();
    for ruleset in registry.iter() {
        let name = &ruleset.identity().name;
        let entry = format!("[\"{name}\", module");
        assert_eq!(start_call(&offline).contains(&entry), name == "duel", "{name}");
        assert!(start_call(&served).contains(&entry), "{name}");
    }
    // The autobattler and the duel share their files.
    assert_eq!(served.matches("function duelScreen(").count(), 1);
}

#[test]
fn a_ruleset_without_drawing_code_has_no_renderer() {
    let page = offline_page(&drawn_by(&[]), "xiangqi").unwrap();
    assert!(start_call(&page).contains(".start([]);"));
}

#[test]
fn the_newest_version_that_has_drawing_code_draws_every_version() {
    let version = |number, files: &[_]| {
        drawn_by(files).latest("xiangqi").unwrap().clone().with_version(number)
    };
    let registry = Registry::new()
        .with(version(2, &[("index.js", "// The second drawing.")]))
        .with(version(1, &[("index.js", "// The first drawing.")]))
        .with(version(3, &[]));
    let page = page::served(&registry).unwrap();
    assert!(page.contains("The second drawing") && !page.contains("The first drawing"));
}

#[test]
fn imports_become_constants_and_style_sheets_follow_the_shells() {
    let index =
        "import {\n  size as width,\n} from \"./parts/board.js\";\nexport function draw() {}";
    let board = "import * as sizes from \"../sizes.js\";\nexport const size = sizes.cell;";
    let registry = drawn_by(&[
        ("index.js", index),
        ("parts/board.js", board),
        ("sizes.js", "import { h } from \"reprise/dom.js\";\r\nexport const cell = 8;\r\n"),
        ("board.css", ".mine {}\r\n"),
    ]);
    let page = page::served(&registry).unwrap();
    let place = |text| page.find(text).unwrap_or_else(|| panic!("no `{text}`"));
    assert!(place("return { cell };") < place("const sizes = module"));
    assert!(place("return { size };") < place("const {  size: width,} = module"));
    assert!(page.contains(".mine {}\n</style>") && !page.contains('\r'));
}

#[test]
fn a_mistake_in_drawing_code_is_reported_with_its_file() {
    for (index, file, problem) in [
        ("import { a } from \"./gone.js\";", "gone.js", "not listed"),
        ("import { a } from \"./index.js\";", "index.js", "cycle"),
        ("import { a } from \"../outside.js\";", "index.js", "not supported"),
        ("import { a } from \"react\";", "index.js", "not supported"),
        ("import a from \"reprise/dom.js\";", "index.js", "not supported"),
        ("import { a,", "index.js", "not supported"),
        ("export default 1;", "index.js", "not supported"),
        ("export const { a } = b;", "index.js", "not supported"),
        ("const end = \"</SCRIPT>\";", "index.js", "cannot stand inside a page"),
    ] {
        let error = page::served(&drawn_by(&[("index.js", index)])).unwrap_err().to_string();
        let start = format!("{file} in the drawing code of xiangqi: ");
        assert!(error.starts_with(&start) && error.contains(problem), "{index}: {error}");
    }
    let without_index = offline_page(&drawn_by(&[("board.css", "")]), "xiangqi");
    assert!(without_index.unwrap_err().to_string().starts_with("index.js in"));
}
