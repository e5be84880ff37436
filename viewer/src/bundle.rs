//! Joins the shell and the games' drawing code into one script and one style sheet, so that a page
//! is a single file and building Reprise needs no Node.
//!
//! Each module becomes a function that is called once and returns its exports. This understands only
//! part of JavaScript's module syntax, laid out as Prettier does it: named and namespace imports
//! without cycles, and `export` before a declaration.

use reprise_core::DrawingFile;

use crate::games::GameDrawing;
use crate::shell::SHELL;

/// An import that starts with this names a module of the shell. Any other is a relative path.
const SHELL_PREFIX: &str = "reprise/";

/// Text that would end an inline script or style early, or change how HTML parses it.
const MARKUP: [&str; 3] = ["</script", "</style", "<!--"];

/// A mistake in a game's drawing code that keeps it out of a page.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{file} in the drawing code of {owner}: {problem}")]
pub struct BundleError {
    owner: String,
    file: String,
    problem: String,
}

pub(crate) struct Bundle {
    pub(crate) script: String,
    pub(crate) style: String,
}

impl Bundle {
    /// The games' style sheets come after the shell's, and so can override them.
    pub(crate) fn new(games: &[GameDrawing<'_>]) -> Result<Self, BundleError> {
        let mut bundler = Bundler::default();
        let shell = bundler.add_folder("the page", SHELL)?;
        let main = bundler.add_module(ModuleId { folder: shell, path: "main.js".to_owned() })?;
        let mut renderers = String::new();
        for game in games.iter().filter(|game| !game.files.is_empty()) {
            let folder = bundler.add_folder(game.name, game.files)?;
            let index = bundler.add_module(ModuleId { folder, path: "index.js".to_owned() })?;
            // With `<` escaped, no name can end the script.
            let name = serde_json::Value::from(game.name).to_string().replace('<', "\\u003c");
            renderers += &format!("[{name}, module{index}], ");
        }
        let Bundler { script, style, .. } = bundler;
        Ok(Self { script: format!("{script}module{main}.start([{renderers}]);\n"), style })
    }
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

#[derive(Default)]
struct Bundler<'a> {
    /// The shell is the first.
    folders: Vec<Folder<'a>>,
    /// The modules in the script. The one at index 3 is the constant `module3`.
    added: Vec<ModuleId>,
    /// The modules that are waiting for their imports to be added.
    importers: Vec<ModuleId>,
    script: String,
    style: String,
}

impl<'a> Bundler<'a> {
    /// Adds a folder's style sheets, and returns its index. Rulesets that share a folder add it once.
    fn add_folder(
        &mut self,
        owner: &'a str,
        files: &'static [DrawingFile],
    ) -> Result<usize, BundleError> {
        if let Some(folder) = self.folders.iter().position(|folder| folder.files == files) {
            return Ok(folder);
        }
        let folder = self.folders.len();
        self.folders.push(Folder { owner, files });
        for file in files {
            let text = file.text.to_ascii_lowercase();
            if let Some(markup) = MARKUP.iter().find(|&markup| text.contains(markup)) {
                let id = ModuleId { folder, path: file.path.to_owned() };
                return Err(self.error(&id, format!("`{markup}` cannot stand inside a page")));
            }
            if file.path.ends_with(".css") {
                // A browser drops carriage returns before it checks the hash in the policy.
                self.style += &file.text.replace('\r', "");
            }
        }
        Ok(folder)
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
        let body = self.function_body(&id, file.text)?;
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
                while !statement.ends_with(';')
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

/// Splits `import { a as b } from "./c.js";` into the pattern `{ a: b }` and the specifier `./c.js`.
fn parse_import(statement: &str) -> Option<(String, &str)> {
    let (names, specifier) = statement.strip_prefix("import ")?.rsplit_once(" from \"")?;
    let pattern = match names.strip_prefix("* as ") {
        Some(namespace) => namespace.to_owned(),
        None if names.starts_with('{') => names.replace(" as ", ": "),
        None => return None,
    };
    Some((pattern, specifier.strip_suffix("\";")?))
}

/// The module that `specifier` names. A relative path cannot leave the importer's `web` folder.
fn resolve(importer: &ModuleId, specifier: &str) -> Option<ModuleId> {
    if let Some(path) = specifier.strip_prefix(SHELL_PREFIX) {
        return Some(ModuleId { folder: 0, path: path.to_owned() });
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
