//! Joins the modules and style sheets of `web/` into one script and one sheet, so that a page is a
//! single file and building needs no Node.
//!
//! It knows the part of JavaScript's module syntax that `web/` uses, as Prettier lays it out: named
//! and namespace imports of relative paths, without cycles, and `export` before a declaration.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Default)]
struct Bundle {
    script: String,
    /// A module's place here is its number in the script.
    joined: Vec<PathBuf>,
    importers: Vec<PathBuf>,
}

impl Bundle {
    /// Adds a module after all that it imports, and gives its number.
    fn add(&mut self, path: &Path) -> Result<usize> {
        let path = path.canonicalize().map_err(|error| format!("{}: {error}", path.display()))?;
        if let Some(number) = self.joined.iter().position(|it| *it == path) {
            return Ok(number);
        }
        if self.importers.contains(&path) {
            return Err(format!("a cycle of imports: {:?}", self.importers).into());
        }
        self.importers.push(path.clone());
        let source = fs::read_to_string(&path)?;
        let mut body = String::new();
        let mut names = Vec::new();
        let mut lines = source.lines();
        while let Some(line) = lines.next() {
            if let Some(start) = line.strip_prefix("import ") {
                let mut import = start.to_owned();
                while !import.ends_with(';') {
                    import += lines.next().ok_or("an import has no end")?;
                }
                writeln!(body, "{}", self.import(&import, &path)?)?;
            } else if let Some(declaration) = line.strip_prefix("export ") {
                names.push(declared(declaration).ok_or(format!("cannot join `{line}`"))?);
                writeln!(body, "{declaration}")?;
            } else {
                writeln!(body, "{line}")?;
            }
        }
        let number = self.joined.len();
        let names = names.join(", ");
        writeln!(
            self.script,
            "const module{number} = (() => {{\n{body}return {{ {names} }};\n}})();"
        )?;
        self.joined.extend(self.importers.pop());
        Ok(number)
    }

    fn import(&mut self, import: &str, importer: &Path) -> Result<String> {
        let (names, from) = import.split_once(" from ").ok_or(format!("cannot join `{import}`"))?;
        let number = self.add(&importer.with_file_name(from.trim_matches(['"', ';'])))?;
        let names = names.trim_start_matches("* as ").replace(" as ", ": ");
        Ok(format!("const {names} = module{number};"))
    }
}

fn declared(declaration: &str) -> Option<&str> {
    let kinds = ["function ", "async function ", "const ", "class "];
    let rest = kinds.iter().find_map(|kind| declaration.strip_prefix(kind))?;
    rest.split([' ', '(']).next()
}

/// A folder's sheets come before those of the folders in it, which can then override them.
fn sheets(folder: &Path) -> Result<String> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<Result<Vec<_>>>()?;
    paths.sort_by_key(|path| (path.is_dir(), path.clone()));
    let text = |path: &PathBuf| match path.extension() {
        _ if path.is_dir() => sheets(path),
        Some(ending) if ending == "css" => Ok(fs::read_to_string(path)?.replace('\r', "")),
        _ => Ok(String::new()),
    };
    paths.iter().map(text).collect()
}

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=web");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut bundle = Bundle::default();
    bundle.add(Path::new("web/main.js"))?;
    for (name, text) in [("page.js", bundle.script), ("page.css", sheets(Path::new("web"))?)] {
        let lower = text.to_lowercase();
        if let Some(end) = ["</script", "</style", "<!--"].iter().find(|&it| lower.contains(it)) {
            return Err(format!("`{end}` cannot stand inside a page's {name}").into());
        }
        fs::write(out.join(name), text)?;
    }
    Ok(())
}
