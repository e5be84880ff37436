#![no_main]

libfuzzer_sys::fuzz_target!(|text: &[u8]| reprise_fuzz::receipts::check(text));
