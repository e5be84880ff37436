//! A model of a disk that promises only what POSIX does. An fsync makes the contents of one file durable, or the names
//! in one folder. A power cut can undo any other change, sector by sector and name by name, in any order.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::trace::Step;

const SECTOR: usize = 512;

/// A file or a folder, by its place in [`Disk::nodes`].
type NodeId = usize;
type Names = BTreeMap<OsString, NodeId>;

/// Says how many of some unsynced changes have reached the disk, from none to the given number.
pub(super) type Luck<'a> = &'a mut dyn FnMut(usize) -> usize;

#[derive(Clone, Default)]
struct Node<'a> {
    is_folder: bool,
    durable_bytes: Vec<u8>,
    durable_names: Names,
    /// The names as processes see them.
    names: Names,
    /// Each change with the number of its step.
    unsynced: Vec<(usize, Change<'a>)>,
}

#[derive(Clone)]
enum Change<'a> {
    Write {
        offset: usize,
        bytes: &'a [u8],
    },
    Resize(usize),
    /// Takes one name away and gives another, at once.
    Name {
        removed: Option<OsString>,
        added: Option<(OsString, NodeId)>,
    },
}

impl Change<'_> {
    fn apply(&self, file: &mut Vec<u8>, names: &mut Names) {
        match self {
            &Self::Write { offset, bytes } => write(file, offset, bytes),
            &Self::Resize(length) => file.resize(length, 0),
            Self::Name { removed, added } => {
                names.retain(|name, _| Some(name) != removed.as_ref());
                names.extend(added.clone());
            }
        }
    }
}

fn write(file: &mut Vec<u8>, offset: usize, bytes: &[u8]) {
    file.resize(file.len().max(offset + bytes.len()), 0);
    file[offset..][..bytes.len()].copy_from_slice(bytes);
}

impl Node<'_> {
    /// Each sector, and the length, is as it was after some of the unsynced changes.
    fn bytes_after_cut(&self, luck: Luck) -> Vec<u8> {
        let mut file = self.durable_bytes.clone();
        let mut length = file.len();
        let kept_for_length = luck(self.unsynced.len());
        let mut kept = BTreeMap::new();
        for (place, (_, change)) in self.unsynced.iter().enumerate() {
            match *change {
                Change::Write { mut offset, mut bytes } => {
                    if place < kept_for_length {
                        length = length.max(offset + bytes.len());
                    }
                    while !bytes.is_empty() {
                        let count = bytes.len().min(SECTOR - offset % SECTOR);
                        let sector = kept.entry(offset / SECTOR);
                        if place < *sector.or_insert_with(|| luck(self.unsynced.len())) {
                            write(&mut file, offset, &bytes[..count]);
                        }
                        offset += count;
                        bytes = &bytes[count..];
                    }
                }
                Change::Resize(new) if place < kept_for_length => {
                    file.resize(new, 0);
                    length = new;
                }
                _ => {}
            }
        }
        file.resize(length, 0);
        file
    }

    fn names_after_cut(&self, luck: Luck) -> Names {
        let mut names = self.durable_names.clone();
        let kept = self.unsynced.iter().filter(|_| luck(1) == 1);
        kept.for_each(|(_, change)| change.apply(&mut Vec::new(), &mut names));
        names
    }
}

#[derive(Clone, Default)]
pub(super) struct Disk<'a> {
    /// The first is the top folder.
    nodes: Vec<Node<'a>>,
    steps: usize,
    pub(super) printed: Vec<u8>,
}

impl<'a> Disk<'a> {
    /// A disk on which all that `folder` now holds is durable.
    pub(super) fn holding(folder: &Path) -> Self {
        let mut disk = Self::default();
        disk.load(folder);
        disk
    }

    fn load(&mut self, path: &Path) -> NodeId {
        let id = self.add(path.is_dir());
        if path.is_dir() {
            let entries = fs::read_dir(path).unwrap().map(Result::unwrap);
            let names: Names = entries.map(|it| (it.file_name(), self.load(&it.path()))).collect();
            self.nodes[id].durable_names = names.clone();
            self.nodes[id].names = names;
        } else {
            self.nodes[id].durable_bytes = fs::read(path).unwrap();
        }
        id
    }

    fn add(&mut self, is_folder: bool) -> NodeId {
        self.nodes.push(Node { is_folder, ..Node::default() });
        self.nodes.len() - 1
    }

    fn find(&self, path: &Path) -> Option<NodeId> {
        path.iter().try_fold(0, |folder, name| self.nodes[folder].names.get(name).copied())
    }

    /// A change to what has been deleted meanwhile has no effect.
    fn change(&mut self, path: &Path, change: Change<'a>) {
        if let Some(id) = self.find(path) {
            let node = &mut self.nodes[id];
            if node.is_folder {
                change.apply(&mut Vec::new(), &mut node.names);
            }
            node.unsynced.push((self.steps, change));
        }
    }

    fn name(&mut self, path: &Path, id: NodeId, removed: Option<&Path>) {
        let name = |path: &Path| path.file_name().unwrap().to_owned();
        let change = Change::Name { removed: removed.map(name), added: Some((name(path), id)) };
        self.change(path.parent().unwrap(), change);
    }

    fn remove(&mut self, path: &Path) {
        let removed = path.file_name().map(ToOwned::to_owned);
        self.change(path.parent().unwrap(), Change::Name { removed, added: None });
    }

    pub(super) fn take(&mut self, step: &'a Step) {
        match step {
            Step::Open { path, creates: true, .. } if self.find(path).is_none() => {
                let id = self.add(false);
                self.name(path, id, None);
            }
            Step::Open { path, empties: true, .. } => self.change(path, Change::Resize(0)),
            Step::Open { .. } => {}
            Step::MakeFolder(path) => {
                let id = self.add(true);
                self.name(path, id, None);
            }
            Step::Write { path, offset, bytes } => {
                self.change(path, Change::Write { offset: *offset, bytes });
            }
            Step::Resize { path, length } => self.change(path, Change::Resize(*length)),
            Step::Link { from, to, keeps_old_name } => {
                let id = self.find(from).unwrap();
                let is_atomic = !keeps_old_name && from.parent() == to.parent();
                self.name(to, id, is_atomic.then_some(from));
                if !keeps_old_name && !is_atomic {
                    self.remove(from);
                }
            }
            Step::Remove(path) => self.remove(path),
            Step::Sync { path, covers } => {
                if let Some(id) = self.find(path) {
                    let node = &mut self.nodes[id];
                    for (_, change) in node.unsynced.extract_if(.., |(step, _)| *step < *covers) {
                        change.apply(&mut node.durable_bytes, &mut node.durable_names);
                    }
                }
            }
            Step::Print(bytes) => self.printed.extend(bytes),
        }
        self.steps += 1;
    }

    /// Writes what a power cut leaves into the new folder `to`.
    pub(super) fn cut(&self, to: &Path, luck: Luck) {
        self.write_out(0, to, luck);
    }

    fn write_out(&self, id: NodeId, to: &Path, luck: Luck) {
        let node = &self.nodes[id];
        if node.is_folder {
            fs::create_dir(to).unwrap();
            let mut names = node.names_after_cut(luck);
            names.retain(|name, _| !name.as_encoded_bytes().starts_with(b"#"));
            for (name, id) in names {
                self.write_out(id, &to.join(name), luck);
            }
        } else {
            fs::write(to, node.bytes_after_cut(luck)).unwrap();
            fs::set_permissions(to, Permissions::from_mode(0o600)).unwrap();
        }
    }
}

#[test]
fn a_cut_keeps_what_was_synced_and_tears_the_rest() {
    let write = |offset, byte| Step::Write { path: "file".into(), offset, bytes: vec![byte; 1024] };
    let steps = [
        Step::Open { path: "file".into(), creates: true, empties: true },
        write(0, 1),
        write(512, 2),
        // This one began before the second write had ended.
        Step::Sync { path: "file".into(), covers: 2 },
        Step::Sync { path: "".into(), covers: 4 },
    ];
    let sectors_after_cut = |count: usize, luck: &[usize]| {
        let top = tempfile::tempdir().unwrap();
        let mut disk = Disk::holding(top.path());
        steps[..count].iter().for_each(|step| disk.take(step));
        let mut luck = luck.iter().copied();
        disk.cut(&top.path().join("cut"), &mut |_| luck.next().unwrap_or(0));
        let bytes = fs::read(top.path().join("cut/file")).ok()?;
        Some(bytes.into_iter().step_by(SECTOR).collect::<Vec<_>>())
    };
    assert_eq!(sectors_after_cut(4, &[]), None, "its name is not synced");
    assert_eq!(sectors_after_cut(5, &[]), Some(vec![1, 1]));
    assert_eq!(sectors_after_cut(5, &[1, 0, 1]), Some(vec![1, 1, 2]));
    assert_eq!(sectors_after_cut(5, &[1, 1, 0]), Some(vec![1, 2, 0]));
    assert_eq!(sectors_after_cut(5, &[0, 1, 1]), Some(vec![1, 2]));
}
