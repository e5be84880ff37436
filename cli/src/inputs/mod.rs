//! What a `LOG` argument names: a file, a folder, standard input or a run in the journal.

mod encoding;
mod input;
mod live;
mod one;
mod path;
mod stored;
mod text;

use std::cmp::Ordering;
use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use reprise_core::Registry;
use reprise_journal::RunInfo;
use reprise_service::access::JournalAccess;
use reprise_verifier::input::Encoding;
use walkdir::WalkDir;

pub(crate) use self::encoding::encoding_named;
pub(crate) use self::input::{Input, Origin};
use self::input::{failed, stream};
pub(crate) use self::live::LiveRuns;
pub(crate) use self::one::OneLog;
pub(crate) use self::path::{check_path, checked_path};
use self::stored::{all_stored, stored};
pub(crate) use self::stored::{check_has_log, runs, with_logs};
pub(crate) use self::text::{read_text, read_up_to};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::output;

type NameOrder = fn(&OsStr, &OsStr) -> Ordering;

enum Source<'a> {
    Stdin,
    File(PathBuf),
    Unreadable(PathBuf, String),
    Run(&'a dyn JournalAccess, RunInfo),
    /// Every run of a journal, and how many it has.
    Journal(&'a dyn JournalAccess, u64),
}

/// The logs that a command's arguments name.
pub(crate) struct Inputs<'a> {
    registry: &'a Registry,
    encoding: Option<&'static Encoding>,
    sources: Vec<Source<'a>>,
    /// How many files in the folders were skipped, because their extension is not that of a log.
    pub(crate) skipped: u64,
}

impl<'a> Inputs<'a> {
    /// Finds what `arguments` name, and then the whole journal if `all`. An empty batch is an error.
    pub(crate) fn find(context: &'a Context, arguments: &[PathBuf], all: bool) -> Result<Self> {
        Self::find_in_order(context, arguments, all, OsStr::cmp)
    }

    /// The same, with the names in each folder in this order.
    pub(crate) fn find_in_order(
        context: &'a Context,
        arguments: &[PathBuf],
        all: bool,
        order: NameOrder,
    ) -> Result<Self> {
        let mut inputs = Self {
            registry: &context.registry,
            encoding: context.encoding,
            sources: Vec::new(),
            skipped: 0,
        };
        for path in arguments {
            match path.to_str() {
                Some("-") => inputs.sources.push(Source::Stdin),
                _ if path.is_dir() => inputs.add_folder(path, order),
                Some(id) if !path.exists() && id.bytes().all(|byte| byte.is_ascii_hexdigit()) => {
                    let found = context.journal().and_then(|it| Ok((it, it.find(id.into())?)));
                    let (journal, run) = found.map_err(|error| {
                        let cause = error.message.unwrap_or_default();
                        Error::new(error.exit, format_args!("there is no file `{id}`, and {cause}"))
                    })?;
                    check_has_log(&run)?;
                    inputs.sources.push(Source::Run(journal, run));
                }
                _ => inputs.sources.push(Source::File(path.clone())),
            }
        }
        if all && let count @ 1.. = context.journal()?.count()? {
            inputs.sources.push(Source::Journal(context.journal()?, count));
        }
        if inputs.sources.is_empty() {
            return Err(Error::usage(match (all, inputs.skipped) {
                (true, _) => "no logs found: the journal has no runs".to_owned(),
                (false, skipped) => format!(
                    "no logs found: a folder is searched for .{} files, and {} skipped",
                    inputs.extensions().join(", ."),
                    output::counted(skipped, "other file"),
                ),
            }));
        }
        Ok(inputs)
    }

    fn extensions(&self) -> Vec<&'static str> {
        let notations = self.registry.iter().filter_map(|ruleset| ruleset.notation());
        let mut all = vec!["rpl", "jsonl"];
        for notation in notations {
            if !all.contains(&notation.extension()) {
                all.push(notation.extension());
                all.extend(notation.other_extensions());
            }
        }
        all
    }

    fn add_folder(&mut self, folder: &Path, order: NameOrder) {
        let extensions = self.extensions();
        let is_log = |path: &Path| {
            let ending = path.extension().unwrap_or_default();
            extensions.iter().any(|known| ending.eq_ignore_ascii_case(known)) && !is_side_file(path)
        };
        let walk = WalkDir::new(folder).follow_links(true);
        for found in walk.sort_by(move |one, other| order(one.file_name(), other.file_name())) {
            match found {
                Ok(found) if found.file_type().is_dir() => {}
                Ok(found) if found.file_type().is_file() && is_log(found.path()) => {
                    self.sources.push(Source::File(found.into_path()));
                }
                Ok(_) => self.skipped += 1,
                // A symbolic link that loops is skipped, since its target is being searched already.
                Err(error) if error.loop_ancestor().is_some() => {}
                Err(error) => match error.path().unwrap_or(folder) {
                    path if is_log(path) || path.is_dir() => {
                        self.sources.push(Source::Unreadable(path.to_owned(), error.to_string()));
                    }
                    _ => self.skipped += 1,
                },
            }
        }
    }

    /// How many logs there are, if that is known without reading them.
    pub(crate) fn total(&self) -> Option<u64> {
        let count = |source: &Source<'_>| match source {
            Source::Run(..) => Some(1),
            Source::Journal(_, count) => Some(*count),
            _ => None,
        };
        self.sources.iter().map(count).sum()
    }

    /// Whether `path` is one of the files.
    pub(crate) fn includes(&self, path: &Path) -> bool {
        let Ok(path) = path.canonicalize() else { return false };
        let same = |file: &PathBuf| file.canonicalize().is_ok_and(|file| file == path);
        self.sources.iter().any(|source| matches!(source, Source::File(file) if same(file)))
    }

    /// Every log, in order, fetched as it is asked for.
    pub(crate) fn logs(self) -> impl Iterator<Item = Input> + 'a {
        let registry = self.registry;
        let encoding = self.encoding;
        let name = |path: &Path| Arc::from(path.to_string_lossy());
        self.sources.into_iter().flat_map(move |source| -> Box<dyn Iterator<Item = Input> + 'a> {
            match source {
                Source::Stdin => Box::new(stream("-".into(), io::stdin(), encoding, registry)),
                Source::File(path) => match File::open(&path) {
                    Ok(file) => Box::new(stream(name(&path), file, encoding, registry)),
                    Err(error) => Box::new([failed(name(&path), 0, error)].into_iter()),
                },
                Source::Unreadable(path, why) => {
                    Box::new([failed(name(&path), 0, why)].into_iter())
                }
                Source::Run(journal, run) => {
                    Box::new([stored(&run, journal.bytes(&run))].into_iter())
                }
                Source::Journal(journal, count) => Box::new(all_stored(journal, count)),
            }
        })
    }
}

/// Whether it is the `._NAME` in which macOS keeps a file's attributes, or the link `.#NAME` with which Emacs locks it.
/// The name alone does not decide, since a log may be named after its player.
fn is_side_file(path: &Path) -> bool {
    const APPLE_DOUBLE: [u8; 4] = [0, 5, 0x16, 7];
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    let is_apple_double = || read_up_to(path, 4).is_ok_and(|it| it.starts_with(&APPLE_DOUBLE));
    name.starts_with(b"._") && is_apple_double() || name.starts_with(b".#") && path.is_symlink()
}
