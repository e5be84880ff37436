#![no_main]

/// The magic and the version. A copy has the version of the build that writes it.
const OPENING: usize = 12;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let mut copy = Vec::new();
    // The copy of a move's backup has another magic, and lacks its private files.
    if reprise_journal::copy_backup(String::new(), file, &mut copy).is_ok()
        && copy[..8] == file[..8]
    {
        assert_eq!(copy[OPENING..], file[OPENING..]);
    }
});
