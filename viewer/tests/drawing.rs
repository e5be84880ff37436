//! How a ruleset's drawing code reaches the page. What it draws is tested in a browser.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use reprise_core::simulate::Simulation;
use reprise_core::{DrawingFile, Registry, Seed};
use reprise_viewer::{Replay, page};
use serde_json::{Value, json};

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

/// The games' drawing code, which a page holds as data.
fn drawings(page: &str) -> Vec<Value> {
    let (_, rest) = page.split_once("id=\"drawings\">").unwrap();
    let (json, _) = rest.split_once("</script>").unwrap();
    serde_json::from_str::<Value>(json).unwrap()["games"].as_array().unwrap().clone()
}

/// The script that runs in the page itself.
fn page_script(page: &str) -> &str {
    page.split_once("<script type=\"module\">").unwrap().1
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

/// The shell's code stands in the page's HTML as it is.
#[test]
fn no_file_of_the_shell_ends_its_own_element() {
    let web = Path::new(env!("CARGO_MANIFEST_DIR")).join("web");
    for path in paths_in(&web, "") {
        let text = fs::read_to_string(web.join(&path)).unwrap().to_ascii_lowercase();
        for markup in ["</script", "</style", "<!--"] {
            assert!(!text.contains(markup), "{path} has `{markup}`");
        }
    }
}

#[test]
fn an_offline_page_has_only_its_own_game_and_the_served_page_has_all() {
    let registry = Registry::builtin().unwrap();
    let offline = offline_page(&registry, "duel").unwrap();
    let served = page::served(&registry).unwrap();
    let rulesets = |page| Value::from_iter(drawings(page).iter().map(|it| it["rulesets"].clone()));
    assert_eq!(rulesets(&offline), json!([["duel"]]));
    // The autobattler and the duel share their files.
    let all = json!([["autobattler", "duel"], ["fleet"], ["tactics"], ["xiangqi"]]);
    assert_eq!(rulesets(&served), all);
}

#[test]
fn a_ruleset_without_drawing_code_has_no_renderer() {
    assert!(drawings(&offline_page(&drawn_by(&[]), "xiangqi").unwrap()).is_empty());
}

#[test]
fn no_code_of_a_game_runs_in_the_page_itself() {
    let game = drawn_by(&[("index.js", "// A picture."), ("play/index.js", "// A screen.")]);
    let page = page::served(&game).unwrap();
    assert!(page.contains("A picture.") && !page_script(&page).contains("A picture."));
    assert!(!page.contains("A screen."));
}

#[test]
fn markup_in_drawing_code_stays_data() {
    let page = page::served(&drawn_by(&[("index.js", "// </script><!--")])).unwrap();
    assert!(drawings(&page)[0]["script"].as_str().unwrap().contains("// </script><!--"));
}

#[test]
fn the_newest_version_that_has_drawing_code_draws_every_version() {
    let version = |number, files: &[_]| {
        drawn_by(files).latest("xiangqi").unwrap().clone().with_version(number)
    };
    let registry = Registry::new()
        .with(version(2, &[("index.js", "// The second drawing.")]))
        .with(version(1, &[("index.js", "// The first drawing.")]))
        .with(version(3, &[]))
        .with(version(4, &[("playback.js", "// Rules, and no drawing.")]));
    let page = page::served(&registry).unwrap();
    assert!(page.contains("The second drawing") && !page.contains("The first drawing"));
}

#[test]
fn imports_become_constants_whatever_the_line_ends_and_byte_order_marks() {
    let index =
        "import {\n  size as width,\n} from \"./parts/board.js\";\nexport function draw() {}";
    let board = "import * as sizes from \"../sizes.js\";\nexport const size = sizes.cell;";
    let registry = drawn_by(&[
        ("index.js", index),
        ("parts/board.js", board),
        ("sizes.js", "\u{feff}import { h } from \"reprise/dom.js\";\r\nexport const cell = 8;\r\n"),
        ("board.css", "\u{feff}.mine {}"),
    ]);
    let drawing = drawings(&page::served(&registry).unwrap()).remove(0);
    let place = |text| {
        drawing["script"].as_str().unwrap().find(text).unwrap_or_else(|| panic!("no `{text}`"))
    };
    assert!(place("return { cell };") < place("const sizes = module"));
    assert!(place("return { size };") < place("const {  size: width,} = module"));
    assert_eq!(drawing["style"], ".mine {}");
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
    ] {
        let registry = drawn_by(&[("index.js", index)]);
        let error = offline_page(&registry, "xiangqi").unwrap_err().to_string();
        assert_eq!(drawings(&page::served(&registry).unwrap())[0]["problem"], error);
        let start = format!("{file} in the drawing code of xiangqi: ");
        assert!(error.starts_with(&start) && error.contains(problem), "{index}: {error}");
    }
    let without_index = offline_page(&drawn_by(&[("board.css", "")]), "xiangqi");
    assert!(without_index.unwrap_err().to_string().starts_with("index.js in"));
}
