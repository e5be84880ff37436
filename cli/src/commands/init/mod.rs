//! `reprise init`: a new game, with rules, a test, fixtures and a GitHub workflow.

mod packages;
mod template;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;

use self::template::{Files, Language};
use crate::context::Context;
use crate::error::{Error, FAULT, Result};
use crate::output::{self, Out};
use crate::save::write_new;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The language of the rules
    #[arg(ignore_case = true)]
    language: Language,
    /// The game's folder. No file in it is replaced
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// For TypeScript and Python: a folder of Reprise's built packages, from which the game gets copies
    #[arg(long, value_name = "DIR", conflicts_with = "git")]
    packages: Option<PathBuf>,
    /// For Rust: the URL of Reprise's Git repository
    #[arg(long, value_name = "URL", value_parser = parse_git_url)]
    git: Option<String>,
}

/// The URL is written into TOML, YAML and a shell command, so it may hold nothing that they interpret.
fn parse_git_url(url: &str) -> std::result::Result<String, &'static str> {
    let (scheme, rest) = url.split_once("://").unwrap_or_default();
    if !["https", "http", "ssh", "file"].contains(&scheme) || rest.is_empty() {
        return Err(
            "give a URL that begins with https://, ssh:// or file://; in Git's short form for SSH, also write `/` for the `:`",
        );
    }
    let authority = rest.split('/').next().unwrap_or_default();
    if authority.rsplit_once('@').is_some_and(|(login, _)| scheme != "ssh" || login.contains(':')) {
        return Err("leave out the login, since the URL is written to files that you will commit");
    }
    match url.chars().all(|it| it.is_alphanumeric() || "-._~:/@%+".contains(it)) {
        true => Ok(url.to_owned()),
        false => Err("write spaces and other special characters in percent-encoding, as in %20"),
    }
}

pub(crate) fn run(args: Args, context: &Context) -> Result<u8> {
    let is_rust = args.language == Language::Rust;
    if is_rust != args.git.is_some() {
        return Err(Error::usage(match is_rust {
            true => "a game in Rust takes its SDK from Git; give Reprise's repository as --git URL",
            false => "--git is for Rust; give a folder of built packages as --packages DIR",
        }));
    }
    context.check_outside_journal(&args.dir)?;
    let mut files = template::files(args.language, args.git.as_deref().unwrap_or_default());
    if let Some(folder) = &args.packages {
        files.extend(packages::copies(folder, args.language)?);
        template::list_npm_binaries(&mut files).map_err(|why| Error::new(FAULT, why))?;
    }
    write_all(&args.dir, &files)?;

    let mut out = Out::new();
    for name in files.keys() {
        let path = args.dir.join(name).display().to_string();
        if context.json { out.json(&json!({"file": path})) } else { out.line(path) }?;
    }
    out.flush()?;
    if !is_rust && args.packages.is_none() {
        output::aside(
            "note: without --packages DIR, the game cannot be built until you add Reprise's \
             packages to it, as its README says",
        );
    }
    let readme = args.dir.join("README.md");
    output::aside(format_args!(
        "{} has the commands that build and test the game",
        readme.display()
    ));
    Ok(0)
}

/// Writes every file, or none if one would replace another.
fn write_all(dir: &Path, files: &Files) -> Result<()> {
    let is_taken = |path: &Path, bytes: &[u8]| {
        path.symlink_metadata().is_ok()
            && !(path.is_file() && fs::read(path).is_ok_and(|held| held == bytes))
    };
    let taken = files.iter().filter(|(name, bytes)| is_taken(&dir.join(name), bytes));
    let taken: Vec<_> = taken.map(|(name, _)| name.as_str()).collect();
    if !taken.is_empty() {
        return Err(Error::usage(format_args!(
            "{} already has {}, so nothing was written; name a new folder",
            dir.display(),
            taken.join(", ")
        )));
    }
    files.iter().try_for_each(|(name, bytes)| {
        let path = dir.join(name);
        write_new(&path, bytes).map_err(|why| Error::io(path.display(), why))
    })
}
