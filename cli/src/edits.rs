//! `--content DIR`: edited copies of a ruleset's content files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use reprise_core::content::Source;
use reprise_core::{ContentPack, Identity, Registry, Ruleset, catch_panic, spelling};
use walkdir::WalkDir;

use crate::error::{Error, Result};
use crate::inputs::read_text;
use crate::options::split_version;

/// Each edited file's path and text, by its name.
type Edits = BTreeMap<String, (PathBuf, String)>;

/// Each ruleset that the folder edits, as it is and as edited. A file directly in the folder goes to the newest
/// version of every game that has one of that name. A sub-folder is named `RULESET`, or `RULESET@VERSION`.
pub(crate) fn read<'a>(
    folder: &Path,
    registry: &'a Registry,
) -> Result<Vec<(&'a Ruleset, Ruleset)>> {
    let newest: Vec<_> = registry.newest().collect();
    let shared = files(folder)?;
    check_names(&shared, &newest.iter().flat_map(|it| it.sources()).collect::<Vec<_>>())?;
    let mut own: Vec<(&Ruleset, Edits)> = Vec::new();
    for path in entries(folder)?.into_iter().filter(|path| path.is_dir()) {
        let edits = files(&path)?;
        let mut deeper = WalkDir::new(&path).min_depth(2).into_iter().filter_map(|it| it.ok());
        if let Some(file) = deeper.find(|it| is_toml(it.path())) {
            return Err(wrong(file.path(), "it lies too deep; put it in DIR or in DIR/RULESET"));
        }
        if !edits.is_empty() {
            let named = name(&path);
            let ruleset = match split_version(&named).map_err(|why| wrong(&path, why))? {
                (name, Some(version)) => registry.version(name, version),
                (name, None) => registry.latest(name),
            };
            let ruleset = ruleset.map_err(|why| wrong(&path, why))?;
            check_names(&edits, &ruleset.sources())?;
            own.push((ruleset, edits));
        }
    }

    let mut pairs = Vec::new();
    for ruleset in registry.iter() {
        let is_it = |other: &Ruleset| std::ptr::eq(other, ruleset);
        let sources = ruleset.sources();
        let mut edits =
            if newest.iter().any(|it| is_it(it)) { shared.clone() } else { Edits::new() };
        edits.retain(|file, _| sources.iter().any(|(name, _)| name == file));
        edits.extend(own.iter().filter(|(it, _)| is_it(it)).flat_map(|(_, edits)| edits.clone()));
        if edits.is_empty() {
            continue;
        }
        let texts: Vec<_> =
            edits.iter().map(|(file, (_, text))| (file.clone(), text.clone())).collect();
        let edited = catch_panic(|| ruleset.with_sources(&texts))?.map_err(|error| {
            let Some((path, text)) = edits.get(&error.file) else {
                return wrong(Path::new(&error.file), error.message);
            };
            let original =
                sources.iter().find(|(name, _)| *name == error.file).map_or("", |(_, text)| text);
            wrong(path, cause(&error.message, text, original))
        })?;
        pairs.push((ruleset, edited));
    }
    if pairs.is_empty() {
        return Err(wrong(
            folder,
            "it holds no content files; `rules RULESET --out DIR` writes them",
        ));
    }
    Ok(pairs)
}

/// What the user calls a ruleset: `NAME` for the newest version, and else `NAME@VERSION`.
pub(crate) fn short_name(ruleset: &Ruleset, registry: &Registry) -> String {
    let Identity { name, version, .. } = ruleset.identity();
    let is_newest =
        registry.latest(name).is_ok_and(|newest| newest.identity() == ruleset.identity());
    if is_newest { name.clone() } else { format!("{name}@{version}") }
}

/// One ruleset with the edits in the folder.
pub(crate) fn of_game(folder: &Path, ruleset: &Ruleset, registry: &Registry) -> Result<Ruleset> {
    let Identity { name, version, .. } = ruleset.identity();
    if !registry.iter().any(|added| added.identity().name == *name) {
        return Err(Error::usage(format_args!(
            "--content cannot edit the stored game `{name}`; give it with --game"
        )));
    }
    let pair =
        read(folder, registry)?.into_iter().find(|(old, _)| old.identity() == ruleset.identity());
    let unedited = || {
        let folder = folder.display();
        Error::usage(format_args!(
            "{folder} holds no file of `{name}` {version}; `rules {name}@{version} --out {folder}` writes them"
        ))
    };
    pair.map(|(_, edited)| edited).ok_or_else(unedited)
}

/// The registry with edited rulesets beside their originals. New runs take the edited ones.
pub(crate) fn beside(folder: Option<&Path>, registry: &Registry) -> Result<Registry> {
    let pairs = folder.map(|folder| read(folder, registry)).transpose()?.unwrap_or_default();
    Ok(pairs.into_iter().fold(registry.clone(), |all, (_, edited)| all.with(edited)))
}

/// The registry with edited rulesets in the place of their originals.
pub(crate) fn instead(folder: Option<&Path>, registry: &Registry) -> Result<Registry> {
    let pairs = folder.map(|folder| read(folder, registry)).transpose()?.unwrap_or_default();
    // Each is taken out and added again, which keeps their order.
    Ok(registry.iter().fold(registry.clone(), |all, ruleset| {
        let pair = pairs.iter().find(|(old, _)| old.identity() == ruleset.identity());
        all.without(ruleset.identity()).with(pair.map_or(ruleset, |(_, edited)| edited).clone())
    }))
}

/// Why the edited `text` is refused, in one line that names the place where that can be told.
fn cause(message: &str, text: &str, original: &str) -> String {
    // The parser's excerpt of the file takes several lines.
    let (excerpt, said): (Vec<_>, Vec<_>) = message.lines().partition(|line| {
        line.trim_start_matches(|c: char| c == ' ' || c.is_ascii_digit()).starts_with('|')
    });
    let said = said.join(": ");
    if let Some((_, line)) = excerpt.get(1).and_then(|it| it.split_once('|')) {
        let is_unnamed = said.ends_with("duplicate key");
        return if is_unnamed { format!("{said} in `{:.60}`", line.trim()) } else { said };
    }
    // A game validates its content after parsing, so its errors have no line numbers. If the error quotes a
    // name that only the edited file has, that name's line is the likely place.
    let has = |text: &str, name: &str| {
        text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name)
    };
    let mut new = said.rsplit('`').skip(1).step_by(2).filter(|name| !has(original, name));
    match new.find_map(|name| text.lines().position(|line| has(line, name))) {
        Some(index) => format!("line {}: {said}", index + 1),
        None => said,
    }
}

fn check_names(edits: &Edits, known: &[Source]) -> Result<()> {
    let names = || known.iter().map(|(name, _)| name.as_str());
    match edits.iter().find(|(file, _)| !names().any(|name| name == *file)) {
        Some((file, (path, _))) => {
            let hint = spelling::hint(file, names());
            Err(wrong(path, format_args!("there is no such content file; {hint}")))
        }
        None => Ok(()),
    }
}

/// Whether the file is meant as content. Notepad may add `.txt` to a name. Such a file counts, so that the
/// user gets an error about its name and it is not silently ignored.
fn is_toml(path: &Path) -> bool {
    let name = name(path).to_ascii_lowercase();
    name.ends_with(".toml") || name.ends_with(".toml.txt")
}

fn files(folder: &Path) -> Result<Edits> {
    let read = |path: PathBuf| {
        let text = read_text(&path, ContentPack::FILE_BYTES, "bytes in a content file")
            .map_err(|why| wrong(&path, why))?;
        Ok((name(&path), (path, text)))
    };
    entries(folder)?.into_iter().filter(|path| is_toml(path)).map(read).collect()
}

/// What a folder holds, without what is hidden.
fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listed = std::fs::read_dir(folder).and_then(|all| all.map(|it| Ok(it?.path())).collect());
    let mut paths: Vec<PathBuf> = listed.map_err(|why| wrong(folder, why))?;
    paths.retain(|path| !name(path).starts_with('.'));
    paths.sort();
    Ok(paths)
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn wrong(path: &Path, why: impl std::fmt::Display) -> Error {
    Error::usage(format_args!("{}: {why}", path.display()))
}
