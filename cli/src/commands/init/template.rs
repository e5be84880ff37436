//! The files of a new game, from the crate's folder `templates`.
//!
//! A file there whose name ends in `.in` has placeholders. Names such as `gitignore` differ from those in the game, so
//! that Git and Cargo take no notice of them here.

use std::collections::BTreeMap;

use serde_json::{Value, json};

pub(super) const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The bytes of each file, by its path in the game's folder.
pub(super) type Files = BTreeMap<String, Vec<u8>>;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Language {
    #[value(alias = "ts")]
    Typescript,
    #[value(alias = "py")]
    Python,
    Rust,
}

/// A language's files as (path in the game, bytes): those that every language has, and the listed ones.
macro_rules! template {
    ($language:literal, $($path:literal: $source:literal),*) => {
        vec![
            ("cheat.jsonl", template!(@read "shared", "cheat.jsonl")),
            (".gitattributes", template!(@read "shared", "gitattributes")),
            (".gitignore", template!(@read $language, "gitignore")),
            ("fixtures/pig-1.content", template!(@read $language, "fixtures/pig-1.content")),
            ("fixtures/finished.rpl", template!(@read $language, "fixtures/finished.rpl")),
            ("fixtures/finished.golden", template!(@read $language, "fixtures/finished.golden")),
            ("fixtures/forfeit.rpl", template!(@read $language, "fixtures/forfeit.rpl")),
            ("fixtures/forfeit.golden", template!(@read $language, "fixtures/forfeit.golden")),
            $(($path, template!(@read $language, $source))),*
        ]
    };
    (@read $folder:literal, $source:literal) => {
        include_bytes!(concat!("../../../templates/", $folder, "/", $source)).as_slice()
    };
}

/// `git` is the URL of Reprise's repository, which only a game in Rust names.
pub(super) fn files(language: Language, git: &str) -> Files {
    let files = match language {
        Language::Typescript => template!("typescript",
            ".github/workflows/reprise.yml": "workflow.yml",
            "README.md": "README.md.in",
            "package.json": "package.json.in",
            "rules.test.js": "rules.test.js",
            "rules.ts": "rules.ts",
            "tsconfig.json": "tsconfig.json"
        ),
        Language::Python => template!("python",
            ".github/workflows/reprise.yml": "workflow.yml",
            "README.md": "README.md.in",
            "requirements.txt": "requirements.txt.in",
            "rules.py": "rules.py",
            "test_rules.py": "test_rules.py"
        ),
        Language::Rust => template!("rust",
            ".github/workflows/reprise.yml": "workflow.yml.in",
            "Cargo.toml": "Cargo.toml.in",
            "README.md": "README.md.in",
            "src/lib.rs": "src/lib.rs"
        ),
    };
    let fill = |bytes: &[u8]| match str::from_utf8(bytes) {
        Ok(text) => text.replace("@VERSION@", VERSION).replace("@GIT@", git).into_bytes(),
        Err(_) => bytes.to_vec(),
    };
    files.into_iter().map(|(path, bytes)| (path.to_owned(), fill(bytes))).collect()
}

/// Lists the binaries' packages of `vendor` in `package.json`. They are optional, so npm installs only the one for
/// its system. One that is not there cannot be listed, since `npm ci` would fail.
pub(super) fn list_npm_binaries(files: &mut Files) -> serde_json::Result<()> {
    let suffix = format!("-{VERSION}.tgz");
    let binaries = files.keys().filter_map(|path| {
        let name = path.strip_prefix("vendor/")?.strip_suffix(&suffix)?;
        name.starts_with("reprise-cli-").then(|| (name.to_owned(), json!(format!("file:{path}"))))
    });
    let binaries = Value::Object(binaries.collect());
    if let Some(bytes) = files.get_mut("package.json") {
        let mut manifest: Value = serde_json::from_slice(bytes)?;
        manifest["optionalDependencies"] = binaries;
        *bytes = format!("{manifest:#}\n").into_bytes();
    }
    Ok(())
}
