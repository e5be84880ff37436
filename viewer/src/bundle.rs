//! Joins JavaScript modules into one script, and style sheets into one, so that a page is a single file and
//! building Reprise needs no Node.
//!
//! Each module becomes a function that is called once and returns its exports. This understands only
//! part of JavaScript's module syntax, laid out as Prettier does it: named and namespace imports
//! without cycles, and `export` before a declaration.

use reprise_core::DrawingFile;

use crate::shell::SHELL;

/// An import that starts with this names a module of the shell. Any other is a relative path.
const SHELL_PREFIX: &str = "reprise/";

const QUOTES: [char; 2] = ['"', '\''];

/// The one style sheet of the shell that is not for the page.
const FRAME_STYLE: &str = "frame/frame.css";

/// A mistake in a game's drawing code that keeps it out of a page.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{file} in the drawing code of {owner}: {problem}")]
pub struct BundleError {
    owner: String,
    file: String,
    problem: String,
}

/// The drawing code for the ruleset of this name. With no files, the page shows a JSON tree.
pub(crate) struct GameDrawing<'a> {
    pub(crate) name: &'a str,
    pub(crate) files: &'static [DrawingFile],
}

pub(crate) struct Bundle {
    pub(crate) script: String,
    pub(crate) style: String,
}

impl Bundle {
    /// The page's own code.
    pub(crate) fn page() -> Result<Self, BundleError> {
        let style = style_of(SHELL.iter().filter(|file| file.path != FRAME_STYLE));
        Ok(Self { script: shell_script("main.js")?, style })
    }

    /// The code of the sandboxed frame, which is the same for every game.
    pub(crate) fn frame() -> Result<Self, BundleError> {
        let sheets = ["base.css", "tree.css", FRAME_STYLE];
        let style = style_of(SHELL.iter().filter(|file| sheets.contains(&file.path)));
        Ok(Self { script: shell_script("frame/display.js")?, style })
    }

    /// A game's `index.js` and style sheets, for the frame's worker and the frame.
    pub(crate) fn game(game: &GameDrawing<'_>) -> Result<Self, BundleError> {
        let mut bundler = Bundler::new();
        let folder = bundler.add_folder(game.name, game.files);
        let index = bundler.add_module(ModuleId { folder, path: "index.js".to_owned() })?;
        let script = bundler.finish(&format!("startDrawing(module{index});"));
        Ok(Self { script, style: style_of(game.files.iter()) })
    }
}

/// A script that calls the `start` of one of the shell's modules.
pub(crate) fn shell_script(path: &str) -> Result<String, BundleError> {
    let mut bundler = Bundler::new();
    let main = bundler.add_module(ModuleId::in_shell(path))?;
    Ok(bundler.finish(&format!("module{main}.start();")))
}

fn style_of<'a>(files: impl Iterator<Item = &'a DrawingFile>) -> String {
    let sheets = files.filter(|file| file.path.ends_with(".css"));
    Vec::from_iter(sheets.map(|file| without_bom(file.text))).join("\n")
}

fn without_bom(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}

/// The `web` folder of the shell or of a game.
struct Folder<'a> {
    owner: &'a str,
    files: &'static [DrawingFile],
}

#[derive(Clone, PartialEq)]
struct ModuleId {
    /// An index into [`Bundler::folders`].
    folder: usize,
    path: String,
}

impl ModuleId {
    fn in_shell(path: &str) -> Self {
        Self { folder: 0, path: path.to_owned() }
    }
}

#[derive(Default)]
struct Bundler<'a> {
    /// The shell is the first.
    folders: Vec<Folder<'a>>,
    /// The modules in the script. The one at index 3 is the constant `module3`.
    added: Vec<ModuleId>,
    /// The modules that are waiting for their imports to be added.
    importers: Vec<ModuleId>,
    script: String,
}

impl<'a> Bundler<'a> {
    fn new() -> Self {
        Self { folders: vec![Folder { owner: "the page", files: SHELL }], ..Self::default() }
    }

    /// Returns the folder's index.
    fn add_folder(&mut self, owner: &'a str, files: &'static [DrawingFile]) -> usize {
        self.folders.push(Folder { owner, files });
        self.folders.len() - 1
    }

    /// The script, which is strict as modules are, and declares no global.
    fn finish(self, last_statement: &str) -> String {
        format!("(() => {{\n\"use strict\";\n{}{last_statement}\n}})();\n", self.script)
    }

    /// Adds a module after everything that it imports, and returns its number.
    fn add_module(&mut self, id: ModuleId) -> Result<usize, BundleError> {
        if let Some(number) = self.added.iter().position(|added| *added == id) {
            return Ok(number);
        }
        if self.importers.contains(&id) {
            return Err(self.error(&id, "it is part of a cycle of imports".to_owned()));
        }
        let file = self.folders[id.folder].files.iter().find(|file| file.path == id.path);
        let Some(file) = file else {
            return Err(self.error(&id, "it is not listed in `drawing_files!`".to_owned()));
        };
        self.importers.push(id.clone());
        let body = self.function_body(&id, without_bom(file.text))?;
        self.importers.pop();

        let number = self.added.len();
        self.script += &format!("const module{number} = (() => {{\n{body}}})();\n");
        self.added.push(id);
        Ok(number)
    }

    /// Rewrites a module's imports as constants, and its exports as a `return`.
    fn function_body(&mut self, id: &ModuleId, source: &str) -> Result<String, BundleError> {
        let mut body = String::new();
        let mut exports = Vec::new();
        let mut lines = source.lines();
        while let Some(line) = lines.next() {
            if line.starts_with("import ") {
                let mut statement = line.to_owned();
                while !statement.contains(QUOTES)
                    && let Some(more) = lines.next()
                {
                    statement += more;
                }
                body += &self.import(id, &statement)?;
            } else if let Some(declaration) = line.strip_prefix("export ") {
                exports.push(declared_name(declaration).ok_or_else(|| self.unsupported(id, line))?);
                body += declaration;
            } else {
                body += line;
            }
            body.push('\n');
        }
        Ok(format!("{body}return {{ {} }};\n", exports.join(", ")))
    }

    /// Adds the module that `statement` imports, and returns the code that replaces the statement.
    fn import(&mut self, importer: &ModuleId, statement: &str) -> Result<String, BundleError> {
        let parsed = parse_import(statement)
            .and_then(|(pattern, specifier)| Some((pattern, resolve(importer, specifier)?)));
        let (pattern, imported) = parsed.ok_or_else(|| self.unsupported(importer, statement))?;
        Ok(format!("const {pattern} = module{};", self.add_module(imported)?))
    }

    fn unsupported(&self, id: &ModuleId, code: &str) -> BundleError {
        self.error(id, format!("`{code:.200}` is not supported. See docs/viewer.md for what is"))
    }

    fn error(&self, id: &ModuleId, problem: String) -> BundleError {
        let owner = self.folders[id.folder].owner.to_owned();
        BundleError { owner, file: id.path.clone(), problem }
    }
}

/// Splits `import { a as b } from "./c.js";` into the pattern `{ a: b }` and the specifier `./c.js`. Formatters differ
/// in the quotes and the semicolon.
fn parse_import(statement: &str) -> Option<(String, &str)> {
    let (before, rest) = statement.strip_prefix("import ")?.split_once(QUOTES)?;
    let (specifier, after) = rest.split_once(QUOTES)?;
    let names = before.trim_end().strip_suffix("from")?.trim();
    let after = after.trim_start_matches([';', ' ', '\t']);
    let pattern = match names.strip_prefix("* as ") {
        Some(namespace) => namespace.to_owned(),
        None if names.starts_with('{') => names.replace(" as ", ": "),
        None => return None,
    };
    (after.is_empty() || after.starts_with("//")).then_some((pattern, specifier))
}

/// The module that `specifier` names. A relative path cannot leave the importer's `web` folder.
fn resolve(importer: &ModuleId, specifier: &str) -> Option<ModuleId> {
    if let Some(path) = specifier.strip_prefix(SHELL_PREFIX) {
        return Some(ModuleId::in_shell(path));
    }
    if !specifier.starts_with('.') {
        return None;
    }
    let mut parts: Vec<&str> = importer.path.split('/').collect();
    parts.pop();
    for part in specifier.split('/') {
        match part {
            "." => {}
            ".." => _ = parts.pop()?,
            name => parts.push(name),
        }
    }
    Some(ModuleId { folder: importer.folder, path: parts.join("/") })
}

fn declared_name(declaration: &str) -> Option<&str> {
    let keywords = ["function ", "async function ", "const ", "class "];
    let rest = keywords.iter().find_map(|keyword| declaration.strip_prefix(keyword))?;
    rest.split([' ', '(']).next().filter(|name| !name.starts_with(['{', '[']))
}

#[test]
fn an_import_is_the_same_however_it_is_formatted() {
    let script = |text| {
        let files = [("index.js", text), ("b.js", "export const a = 1;")];
        let files = Vec::leak(files.map(|(path, text)| DrawingFile { path, text }).into());
        let mut bundler = Bundler::new();
        let folder = bundler.add_folder("a game", files);
        bundler.add_module(ModuleId { folder, path: "index.js".to_owned() }).ok()?;
        Some(bundler.script)
    };
    let expected = script("import { a } from \"./b.js\";\na;").unwrap();
    for other in [
        "import { a } from './b.js'\na;",
        "\u{feff}import { a } from \"./b.js\"; \t\r\na;",
        "import {\n a } from './b.js'; // It's a.\na;",
    ] {
        assert_eq!(script(other).as_ref(), Some(&expected), "{other}");
    }
    assert_eq!(script("import { a } from './b.js'; a;"), None);
}
