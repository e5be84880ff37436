//! Restores of a real backup with its records edited and every hash made right again, since no
//! fuzzer gets past a hash by itself. `docs/journal.md` gives the layout.

use std::sync::LazyLock;

use reprise_core::Hash;
use reprise_journal::{Filter, Journal};

/// A backup of each format. The second has refereed runs, a rejection, an annulment, a ban and an erasure.
const BACKUPS: [&[u8]; 2] = [
    include_bytes!("../../fixtures/releases/0.1/journal.backup"),
    include_bytes!("../samples/format-2.backup"),
];
/// The magic, the version and the empty journal's position.
const OPENING: usize = 52;
const POSITION: usize = 40;
const PREAMBLE: usize = 84;
const PAYLOAD: &str = "reprise journal 1 payload";
/// The checksum of an entry whose payload is removed also covers this byte.
const REMOVED: &[u8] = &[1];

#[derive(Clone)]
struct Entry {
    /// The time of its commit, if it is that commit's first record.
    opens: Option<u64>,
    /// If the payload is removed, this ends in the length and the digest that it had.
    record: Vec<u8>,
    payload: Option<Vec<u8>>,
}

#[derive(Clone)]
struct Backup {
    opening: &'static [u8],
    entries: Vec<Entry>,
}

static SAMPLES: LazyLock<[Backup; 2]> = LazyLock::new(|| BACKUPS.map(read));

fn read(file: &'static [u8]) -> Backup {
    let mut entries = Vec::new();
    let mut rest = &file[OPENING + POSITION..];
    while let Some(length) = rest.first_chunk() {
        let commit = rest.split_off(..u32::from_be_bytes(*length) as usize).unwrap();
        let mut opens = Some(u64::from_be_bytes(commit[12..20].try_into().unwrap()));
        let mut body = &commit[PREAMBLE..];
        while !body.is_empty() {
            entries.push(Entry { opens: opens.take(), ..take_entry(&mut body) });
        }
    }
    let backup = Backup { opening: &file[..OPENING], entries };
    assert_eq!(write(&backup), file);
    backup
}

/// An entry's header ends where its CRC follows, and its payload ends where the bytes so far match the
/// digest.
fn take_entry(body: &mut &[u8]) -> Entry {
    let has_crc = |end: usize, flags| body[end..].starts_with(&crc(&body[..end], flags));
    let end = (33..).find(|&end| has_crc(end, &[]) || has_crc(end, REMOVED)).unwrap();
    let is_removed = has_crc(end, REMOVED);
    let entry_header = body.split_off(..end).unwrap();
    *body = &body[4..];
    if is_removed {
        return Entry { opens: None, record: entry_header.to_vec(), payload: None };
    }
    let (entry_header, digest) = entry_header.split_last_chunk().unwrap();
    let length = (0..).find(|&end| Hash::of(PAYLOAD, &body[..end]).0 == *digest).unwrap();
    let record = entry_header.strip_suffix(&varint(length)[..]).unwrap().to_vec();
    Entry { opens: None, record, payload: body.split_off(..length).map(<[u8]>::to_vec) }
}

fn crc(entry_header: &[u8], flags: &[u8]) -> [u8; 4] {
    crc32fast::hash(&[entry_header, flags].concat()).to_be_bytes()
}

fn commit_hash(format: u8, hashed: &[u8]) -> Hash {
    if format == 1 {
        return Hash::of("reprise journal 1 commit", hashed);
    }
    let mut hash = Hash::of("reprise journal 2 commit", hashed);
    hash.0[26..].copy_from_slice(&[0, 0, 0, 0, 0, 2]);
    hash
}

fn varint(length: usize) -> Vec<u8> {
    reprise_core::codec::encode(&(length as u32)).unwrap()
}

fn write(Backup { opening, entries }: &Backup) -> Vec<u8> {
    let format = opening[11];
    let mut commits = Vec::new();
    let mut number = 0_u64;
    let mut head = Hash([0; 32]);
    for commit in entries.chunk_by(|_, next| next.opens.is_none()) {
        number += 1;
        let time = commit[0].opens.unwrap_or(0);
        let chained = [&number.to_be_bytes()[..], &time.to_be_bytes(), &head.0].concat();
        let mut hashed = chained.clone();
        let mut body = Vec::new();
        for Entry { record, payload, .. } in commit {
            let mut entry_header = record.clone();
            if let Some(payload) = payload {
                entry_header.extend(varint(payload.len()));
                entry_header.extend(Hash::of(PAYLOAD, payload).0);
                body.extend([&entry_header[..], &crc(&entry_header, &[]), payload].concat());
            } else {
                body.extend([&entry_header[..], &crc(&entry_header, REMOVED)].concat());
            }
            hashed.extend(entry_header);
        }
        head = commit_hash(format, &hashed);
        let length = (PREAMBLE + body.len()) as u32;
        commits.extend([&length.to_be_bytes()[..], &chained, &head.0, &body].concat());
    }
    [*opening, &number.to_be_bytes(), &head.0, &commits].concat()
}

fn edit(entries: &mut Vec<Entry>, [how, which, high, low, byte]: [u8; 5]) {
    let [which, other] = [which, byte].map(|it| usize::from(it) % entries.len());
    let entry = &mut entries[which];
    let bytes = entry.payload.as_mut().filter(|_| how & 0x80 != 0).unwrap_or(&mut entry.record);
    let at = usize::from(u16::from_be_bytes([high, low])) % (bytes.len() + 1);
    match how % 8 {
        0 if at < bytes.len() => bytes[at] = byte,
        0 | 1 => bytes.insert(at, byte),
        2 => bytes.truncate(at),
        3 => entry.opens = (byte > 0).then(|| u64::MAX >> (byte % 64)),
        4 => entries.truncate(which + 1),
        5 => entries.insert(other, entries[which].clone()),
        6 if entries.len() > 1 => drop(entries.remove(which)),
        _ => entries.swap(which, other),
    }
}

/// The first byte of `input` chooses the sample, and each five bytes after it are an edit. A backup that is restored
/// gives a journal in which everything reads, and whose backup is the same. One that is refused leaves nothing.
pub fn restore(input: &[u8]) {
    let Some((&which, edits)) = input.split_first() else { return };
    let mut edited = SAMPLES[usize::from(which % 2)].clone();
    edits.as_chunks().0.iter().take(16).for_each(|&each| edit(&mut edited.entries, each));
    let backup = write(&edited);
    let folder = tempfile::tempdir().unwrap();
    if reprise_journal::restore(&folder, [(String::new(), &backup[..])]).is_err() {
        assert!(Journal::open(&folder).is_err());
        return;
    }
    let journal = Journal::open(&folder).unwrap();
    for run in journal.list(&Filter::default()).unwrap() {
        assert!(journal.bytes(&run).is_ok() || run.removed.is_some());
        journal.verdict(&run).unwrap();
    }
    for number in 1..=journal.rejections() {
        journal.evidence(&journal.rejection(number).unwrap().unwrap()).unwrap();
    }
    for number in 1..=journal.actions() {
        journal.action(number).unwrap().unwrap();
    }
    for number in 1..=journal.removals() {
        journal.removed_by(&journal.removal(number).unwrap().unwrap()).unwrap();
    }
    let mut again = Vec::new();
    journal.backup(0, &mut again).unwrap();
    // The opening names the format of the build that wrote it.
    assert_eq!(again[OPENING..], backup[OPENING..]);
}
