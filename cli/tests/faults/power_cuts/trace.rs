//! Records with `strace` what a process does to the files in one folder, and what it prints.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::process::{Ended, Running};

const CALLS: &str = "trace=/^(open|mkdir|rename|unlink|link|rmdir),lseek,write,writev,pwrite64,ftruncate,fsync,\
                     fdatasync,copy_file_range,sendfile,splice";
/// A trace does not show the bytes that these calls copy. Without them, Rust reads and writes.
const REFUSED: &str = "inject=copy_file_range,sendfile,splice:error=ENOSYS";

/// A call that has succeeded. Its paths are relative to the folder.
pub(super) enum Step {
    Open {
        path: PathBuf,
        creates: bool,
        empties: bool,
    },
    MakeFolder(PathBuf),
    Write {
        path: PathBuf,
        offset: usize,
        bytes: Vec<u8>,
    },
    Resize {
        path: PathBuf,
        length: usize,
    },
    Link {
        from: PathBuf,
        to: PathBuf,
        keeps_old_name: bool,
    },
    Remove(PathBuf),
    /// An fsync, which covers what the first `covers` steps did to a file or a folder.
    Sync {
        path: PathBuf,
        covers: usize,
    },
    Print(Vec<u8>),
}

impl Step {
    /// What it does, and to what sort of file.
    pub(super) fn kind(&self) -> String {
        let (verb, path) = match self {
            Self::Open { path, .. } | Self::MakeFolder(path) => ("create", path),
            Self::Write { path, .. } | Self::Resize { path, .. } => ("write", path),
            Self::Link { to, .. } => ("rename to", to),
            Self::Remove(path) => ("remove", path),
            Self::Sync { path, .. } => ("sync", path),
            Self::Print(_) => return "print".to_owned(),
        };
        let path = path.to_str().unwrap();
        format!("{verb} {}", path.replace(|letter: char| letter.is_ascii_hexdigit(), ""))
    }
}

/// Runs `command` in `folder`, and adds its steps. It returns `None` if a process ended during a call that may have
/// changed a file, since the trace does not say whether it did.
pub(super) fn record(folder: &Path, command: &Command, steps: &mut Vec<Step>) -> Option<Ended> {
    let trace = tempfile::NamedTempFile::new().unwrap();
    let mut strace = Command::new("strace");
    strace.args([
        "--seccomp-bpf",
        "-f",
        "-y",
        "-xx",
        "-s",
        "100000000",
        "-e",
        CALLS,
        "-e",
        REFUSED,
    ]);
    strace.arg("-o").arg(trace.path()).arg(command.get_program()).args(command.get_args());
    strace.envs(command.get_envs().map(|(name, value)| (name, value.unwrap()))).current_dir(folder);
    let ended = Running::start(strace).wait().unwrap();

    let mut reader = Reader { folder, offsets: HashMap::new(), linkable: HashMap::new() };
    // The first half of each thread's unfinished call, and the number of steps when it began.
    let mut unfinished = HashMap::new();
    let mut has_doubt = false;
    let text = fs::read_to_string(trace.path()).unwrap();
    for (thread, line) in text.lines().filter_map(|line| line.split_once(' ')) {
        let line = line.trim_start();
        let begun = line.strip_suffix(" <unfinished ...>");
        if line.starts_with("write(1<") {
            // Whoever reads this may have it before the call returns.
            steps.push(Step::Print(quoted(line).concat()));
        }
        if let Some(begun) = begun {
            unfinished.insert(thread, (begun, steps.len()));
        } else if let Some((call, _)) = line.split_once(" = ?") {
            let begun = unfinished.remove(thread).map_or(call, |(begun, _)| begun);
            has_doubt |= may_change_a_file(begun);
        } else if let Some((_, rest)) = line.split_once(" resumed>") {
            let (begun, covers) = unfinished.remove(thread).unwrap();
            steps.extend(reader.step(&format!("{begun}{rest}"), covers));
        } else {
            steps.extend(reader.step(line, steps.len()));
        }
    }
    has_doubt |= unfinished.values().any(|(begun, _)| may_change_a_file(begun));
    (!has_doubt).then_some(ended)
}

/// A sync that has not returned promises nothing, so it can be left out.
fn may_change_a_file(call: &str) -> bool {
    !["fsync(", "fdatasync(", "write(1<"].iter().any(|name| call.starts_with(name))
}

struct Reader<'a> {
    folder: &'a Path,
    /// Where the next write goes, by descriptor and path.
    offsets: HashMap<String, usize>,
    /// The open files, by the path through which one that has no name is given one.
    linkable: HashMap<PathBuf, PathBuf>,
}

impl Reader<'_> {
    fn step(&mut self, line: &str, covers: usize) -> Option<Step> {
        let (name, rest) = line.split_once('(')?;
        let (arguments, result) = rest.rsplit_once(" = ")?;
        let arguments: Vec<_> = arguments.trim_end().strip_suffix(')')?.split(", ").collect();
        let number = |text: &str| text.split('<').next()?.parse::<usize>().ok();
        let count = number(result)?;
        let first = arguments[0];
        // A name is relative to the descriptor before it, if there is one.
        let mut names =
            (0..arguments.len()).filter(|&at| arguments[at].starts_with('"')).map(|at| {
                let base = at.checked_sub(1).and_then(|before| path_of(arguments[before]));
                let name = String::from_utf8(quoted(arguments[at]).concat()).unwrap();
                let path = base.unwrap_or(self.folder.to_owned()).join(name);
                self.inside(&path).or_else(|| self.linkable.get(&path).cloned())
            });
        let file = path_of(first).and_then(|path| self.inside(&path));
        Some(match name {
            "open" | "openat" => {
                let path = self.inside(&path_of(result)?)?;
                self.offsets.insert(result.to_owned(), 0);
                self.linkable.insert(format!("/proc/self/fd/{count}").into(), path.clone());
                let creates = line.contains("O_CREAT") || line.contains("O_TMPFILE");
                let empties = line.contains("O_TRUNC");
                (creates || empties).then_some(Step::Open { path, creates, empties })?
            }
            "mkdir" | "mkdirat" => Step::MakeFolder(names.next()??),
            "unlink" | "unlinkat" | "rmdir" => Step::Remove(names.next()??),
            "rename" | "renameat" | "renameat2" | "link" | "linkat" => Step::Link {
                from: names.next()??,
                to: names.next()??,
                keeps_old_name: name.starts_with("link"),
            },
            "lseek" => {
                self.offsets.insert(first.to_owned(), count);
                return None;
            }
            "write" | "writev" | "pwrite64" => {
                let path = file?;
                let offset = if name == "pwrite64" {
                    number(arguments[3])?
                } else {
                    let next = self.offsets.get_mut(first)?;
                    std::mem::replace(next, *next + count)
                };
                Step::Write { path, offset, bytes: quoted(line).concat()[..count].to_vec() }
            }
            "ftruncate" => Step::Resize { path: file?, length: number(arguments[1])? },
            "fsync" | "fdatasync" => Step::Sync { path: file?, covers },
            _ => return None,
        })
    }

    fn inside(&self, path: &Path) -> Option<PathBuf> {
        path.strip_prefix(self.folder).ok().map(Path::to_owned)
    }
}

/// The path that `strace -y` shows after a descriptor. A file that has no name yet shows as `#` and a number.
fn path_of(descriptor: &str) -> Option<PathBuf> {
    let (_, path) = descriptor.split_once('>')?.0.split_once('<')?;
    Some(String::from_utf8(unescape(path)).unwrap().into())
}

fn quoted(text: &str) -> Vec<Vec<u8>> {
    text.split('"').skip(1).step_by(2).map(unescape).collect()
}

/// `strace -xx` writes each byte as `\xNN`.
fn unescape(text: &str) -> Vec<u8> {
    let digit = |letter: u8| (letter as char).to_digit(16).unwrap() as u8;
    text.as_bytes().chunks(4).map(|it| digit(it[2]) << 4 | digit(it[3])).collect()
}
