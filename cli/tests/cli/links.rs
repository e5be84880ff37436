//! Every relative link of the manual leads to a file, and every anchor to a heading.

use std::path::{Path, PathBuf};

use crate::Workdir;

/// The lines that are not in a fenced block.
fn prose(page: &Path) -> Vec<String> {
    let text = std::fs::read_to_string(page).unwrap();
    let mut fenced = false;
    let lines = text.lines().filter(|line| {
        let is_fence = line.trim_start().starts_with("```");
        fenced ^= is_fence;
        !fenced && !is_fence
    });
    lines.map(str::to_owned).collect()
}

/// A heading's anchor, as GitHub makes it.
fn anchor(line: &str) -> Option<String> {
    let title = line.strip_prefix('#')?.trim_start_matches('#').trim().to_lowercase();
    let kept = title.chars().filter(|&it| it.is_alphanumeric() || " -_".contains(it));
    Some(kept.map(|it| if it == ' ' { '-' } else { it }).collect())
}

fn links(page: &Path) -> Vec<String> {
    let outside_code: String = prose(page).join("\n").split('`').step_by(2).collect();
    let targets = outside_code.split("](").skip(1).filter_map(|rest| rest.split(')').next());
    targets.filter(|target| !target.contains("://")).map(str::to_owned).collect()
}

fn broken_links(page: &Path) -> Vec<String> {
    let resolves = |link: &str| {
        let (file, heading) = link.split_once('#').unwrap_or((link, ""));
        let target = if file.is_empty() { page.to_owned() } else { page.with_file_name(file) };
        let has_heading = || prose(&target).iter().any(|it| anchor(it).as_deref() == Some(heading));
        target.exists() && (heading.is_empty() || has_heading())
    };
    links(page).into_iter().filter(|link| !resolves(link)).collect()
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

fn pages(folder: &str) -> Vec<PathBuf> {
    let files = walkdir::WalkDir::new(root().join(folder)).into_iter();
    let paths = files.map(|file| file.unwrap().into_path());
    paths.filter(|path| path.extension().is_some_and(|it| it == "md")).collect()
}

#[test]
fn every_link_of_the_manual_resolves() {
    let pages =
        ["README.md", "CONTRIBUTING.md", "CHANGELOG.md", "docs", "fixtures", "verifier/wasm/js"]
            .map(pages)
            .concat();
    let broken = pages.iter().map(|page| (page, broken_links(page)));
    let broken: Vec<_> = broken.filter(|(_, links)| !links.is_empty()).collect();
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_readme_leads_to_every_page() {
    let linked = links(&root().join("README.md"));
    let pages = pages("docs");
    assert!(!pages.is_empty());
    for page in pages {
        assert!(linked.iter().any(|link| root().join(link) == page), "{}", page.display());
    }
}

#[test]
fn a_missing_file_or_heading_is_found() {
    let workdir = Workdir::new();
    workdir.write("b.md", "# The `diff`, again\n```sh\n# comment\n```\n");
    workdir.write(
        "a.md",
        "[1](b.md#the-diff-again) [2](b.md#comment) [`3`](c.md) `[4](d.md)` [5](#x)",
    );
    assert_eq!(broken_links(&workdir.path("a.md")), ["b.md#comment", "c.md", "#x"]);
}
