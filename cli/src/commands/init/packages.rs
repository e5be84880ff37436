//! The built packages that a new game keeps in its folder `vendor`.
//!
//! No registry has Reprise's packages, and whoever registers their names could publish anything.
//! So a game depends on files, and never on a name.

use std::fs;
use std::path::Path;

use super::template::{Language, VERSION};
use crate::error::{Error, Result};
use crate::output;

/// A language's portable packages and the binary for each system, by their paths in the new game.
pub(super) fn copies(folder: &Path, language: Language) -> Result<Vec<(String, Vec<u8>)>> {
    let (portable, binary_prefix, binary_suffix) = match language {
        Language::Typescript => (
            vec![format!("reprise-game-{VERSION}.tgz"), format!("reprise-cli-{VERSION}.tgz")],
            "reprise-cli-".to_owned(),
            format!("-{VERSION}.tgz"),
        ),
        Language::Python => (
            vec![format!("reprise_game-{VERSION}-py3-none-any.whl")],
            format!("reprise_cli-{VERSION}-"),
            ".whl".to_owned(),
        ),
        Language::Rust => return Ok(Vec::new()),
    };
    let unreadable = |why| Error::io(folder.display(), why);
    let mut names = Vec::new();
    for entry in fs::read_dir(folder).map_err(unreadable)? {
        names.push(entry.map_err(unreadable)?.file_name().to_string_lossy().into_owned());
    }
    if let Some(missing) = portable.iter().find(|name| !names.contains(name)) {
        return Err(Error::usage(format_args!("{} has no {missing}", folder.display())));
    }
    let is_binary = |name: &str| name.starts_with(&binary_prefix) && name.ends_with(&binary_suffix);
    names.retain(|name| portable.contains(name) || is_binary(name));
    let is_for_workflow = |name: &String| {
        name.contains("linux") && (name.contains("-x64-") || name.contains("_x86_64"))
    };
    if !names.iter().any(is_for_workflow) {
        output::aside(format_args!(
            "warning: {} has no {binary_prefix}*{binary_suffix} for Linux on x86_64, which the \
             game's workflow needs",
            folder.display()
        ));
    }
    let copy = |name: String| {
        let path = folder.join(&name);
        let bytes = fs::read(&path).map_err(|why| Error::io(path.display(), why))?;
        Ok((format!("vendor/{name}"), bytes))
    };
    names.into_iter().map(copy).collect()
}
