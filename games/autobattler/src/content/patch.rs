//! Writes a later version's content file from an earlier one and a list of the lines that differ.
//!
//! A patch is TOML too. Each of its entries replaces the entry with the same key under the same
//! heading, or else is added there. The result is a whole file that keeps the original's comments
//! and layout, so users who export it never see a patch.

/// A heading such as `[units.knight]`, and the entries, comments and blank lines under it.
struct Section<'a> {
    heading: &'a str,
    entries: Vec<&'a str>,
}

/// Splits a file at each line that does not continue an array, and groups the pieces by heading.
fn sections(text: &str) -> Vec<Section<'_>> {
    let mut sections = Vec::new();
    let mut section = Section { heading: "", entries: Vec::new() };
    let starts = text.match_indices('\n').map(|(newline, _)| newline + 1);
    let mut start = 0;
    for end in starts.filter(|&next| !text[next..].starts_with([' ', ']'])) {
        let piece = &text[start..end];
        start = end;
        if piece.starts_with('[') {
            let next = Section { heading: piece, entries: Vec::new() };
            sections.push(std::mem::replace(&mut section, next));
        } else {
            section.entries.push(piece);
        }
    }
    sections.push(section);
    sections
}

fn key(entry: &str) -> Option<&str> {
    entry.split_once(" = ").map(|(key, _)| key).filter(|key| !key.starts_with('#'))
}

/// Applies `patch` to `original`. Both end with a newline. The patch's comments are left out, and
/// so is a section that the original does not have.
pub(super) fn apply(original: &str, patch: &str) -> String {
    let patch = sections(patch);
    let mut patched = String::with_capacity(original.len());
    for Section { heading, mut entries } in sections(original) {
        let changes = patch.iter().filter(|it| it.heading == heading).flat_map(|it| &it.entries);
        for change in changes.filter(|change| key(change).is_some()) {
            match entries.iter_mut().find(|entry| key(entry) == key(change)) {
                Some(entry) => *entry = change,
                None => {
                    let last = entries.iter().rposition(|entry| key(entry).is_some());
                    entries.insert(last.map_or(0, |last| last + 1), change);
                }
            }
        }
        patched.push_str(heading);
        patched.extend(entries);
    }
    patched
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::files::CHANGES_IN_V2;

    #[test]
    fn an_entry_is_replaced_or_added_under_its_own_heading() {
        let original = "# Units.\n[a]\nhp = 1\ntags = [\n    'x',\n]\n\n[b]\nhp = 1\n\n[c]\n";
        let patch = "# A note = no entry.\n[b]\nhp = 2\ncost = 3\n\n[a]\ntags = ['y']\n";
        let expected = "# Units.\n[a]\nhp = 1\ntags = ['y']\n\n[b]\nhp = 2\ncost = 3\n\n[c]\n";
        assert_eq!(apply(original, patch), expected);
        assert_eq!(apply(original, ""), original);
    }

    #[test]
    fn every_entry_of_version_2_changes_its_file() {
        for (name, original, patch) in CHANGES_IN_V2 {
            for Section { heading, entries } in sections(patch) {
                for entry in entries.into_iter().filter(|entry| key(entry).is_some()) {
                    let patched = apply(original, &format!("{heading}{entry}"));
                    assert!(patched != original, "{name}: {heading}{entry}");
                }
            }
        }
    }
}
