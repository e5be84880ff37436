#![no_main]

libfuzzer_sys::fuzz_target!(|text: &[u8]| reprise_fuzz::golden::check(text));
