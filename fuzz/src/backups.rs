//! Restores of a real backup with its records edited and every hash made right again, since no
//! fuzzer gets past a hash by itself. `docs/journal.md` gives the layout.

use std::sync::LazyLock;

use reprise_core::Hash;
use reprise_journal::{Filter, Journal};

const SAMPLE: &[u8] = include_bytes!("../../fixtures/releases/0.1/journal.backup");
/// The magic, the version and the empty journal's position.
const OPENING: usize = 52;
const POSITION: usize = 40;
const PREAMBLE: usize = 84;
const PAYLOAD: &str = "reprise journal 1 payload";
const COMMIT: &str = "reprise journal 1 commit";

#[derive(Clone)]
struct Entry {
    /// The time of its commit, if it is that commit's first record.
    opens: Option<u64>,
    record: Vec<u8>,
    payload: Vec<u8>,
}

static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let mut entries = Vec::new();
    let mut rest = &SAMPLE[OPENING + POSITION..];
    while let Some(length) = rest.first_chunk() {
        let commit = rest.split_off(..u32::from_be_bytes(*length) as usize).unwrap();
        let mut opens = Some(u64::from_be_bytes(commit[12..20].try_into().unwrap()));
        let mut body = &commit[PREAMBLE..];
        while !body.is_empty() {
            entries.push(Entry { opens: opens.take(), ..take_entry(&mut body) });
        }
    }
    assert_eq!(write(&entries), SAMPLE);
    entries
});

/// An entry's header ends where its CRC follows, and its payload ends where the bytes so far match the
/// digest.
fn take_entry(body: &mut &[u8]) -> Entry {
    let has_crc = |&end: &usize| body[end..].starts_with(&crc(&body[..end]));
    let entry_header = body.split_off(..(33..).find(has_crc).unwrap()).unwrap();
    let (entry_header, digest) = entry_header.split_last_chunk().unwrap();
    *body = &body[4..];
    let length = (0..).find(|&end| Hash::of(PAYLOAD, &body[..end]).0 == *digest).unwrap();
    let record = entry_header.strip_suffix(&varint(length)[..]).unwrap().to_vec();
    Entry { opens: None, record, payload: body.split_off(..length).unwrap().to_vec() }
}

fn crc(entry_header: &[u8]) -> [u8; 4] {
    crc32fast::hash(entry_header).to_be_bytes()
}

fn varint(length: usize) -> Vec<u8> {
    reprise_core::codec::encode(&(length as u32)).unwrap()
}

fn write(entries: &[Entry]) -> Vec<u8> {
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
            let digest = Hash::of(PAYLOAD, payload);
            let entry_header = [&record[..], &varint(payload.len()), &digest.0].concat();
            body.extend([&entry_header[..], &crc(&entry_header), payload].concat());
            hashed.extend(entry_header);
        }
        head = Hash::of(COMMIT, &hashed);
        let length = (PREAMBLE + body.len()) as u32;
        commits.extend([&length.to_be_bytes()[..], &chained, &head.0, &body].concat());
    }
    [&SAMPLE[..OPENING], &number.to_be_bytes(), &head.0, &commits].concat()
}

fn edit(entries: &mut Vec<Entry>, [how, which, high, low, byte]: [u8; 5]) {
    let [which, other] = [which, byte].map(|it| usize::from(it) % entries.len());
    let entry = &mut entries[which];
    let bytes = if how & 0x80 == 0 { &mut entry.record } else { &mut entry.payload };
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

/// Each five bytes of `input` are an edit. A backup that is restored gives a journal in which
/// everything reads, and whose backup is the same. One that is refused leaves nothing.
pub fn restore(input: &[u8]) {
    let mut entries = ENTRIES.clone();
    input.as_chunks().0.iter().take(16).for_each(|&each| edit(&mut entries, each));
    let backup = write(&entries);
    let folder = tempfile::tempdir().unwrap();
    if reprise_journal::restore(&folder, [(String::new(), &backup[..])]).is_err() {
        assert!(Journal::open(&folder).is_err());
        return;
    }
    let journal = Journal::open(&folder).unwrap();
    for run in journal.list(&Filter::default()).unwrap() {
        journal.bytes(&run).unwrap();
        journal.verdict(&run).unwrap();
    }
    for number in 1..=journal.rejections() {
        journal.evidence(&journal.rejection(number).unwrap().unwrap()).unwrap();
    }
    let mut again = Vec::new();
    journal.backup(0, &mut again).unwrap();
    assert_eq!(again, backup);
}
