//! Secrets that the operator gives. Each is in a variable `NAME`, or in the file that `NAME_FILE` names. None is
//! a flag, because other users can see a process's flags.

use std::env;
use std::path::Path;

use crate::error::{Error, Result};
use crate::inputs::read_text;

/// The file in a journal's folder that holds the backend's key, unless the operator gives one.
pub(crate) const KEY_FILE: &str = "backend-key";
const FILE_BYTES: usize = 64 << 10;

/// It is not `Debug`, so that it cannot be printed by mistake.
pub(crate) struct Secret {
    pub(crate) value: String,
    /// The name of its variable, or the path of its file.
    source: String,
}

/// What `serve` is given. The service takes a secret that is not given from the journal's folder.
pub(crate) struct ServiceSecrets {
    pub(crate) backend_key: Option<String>,
    pub(crate) token_secret: Option<String>,
    /// Where the operator finds the backend's key: a variable's name, or a path.
    pub(crate) key_source: String,
}

impl ServiceSecrets {
    pub(crate) fn read(journal_folder: &Path) -> Result<Self> {
        let key = backend_key()?;
        let key_source = match &key {
            Some(key) => key.source.clone(),
            None => journal_folder.join(KEY_FILE).display().to_string(),
        };
        Ok(Self {
            backend_key: key.map(|key| key.value),
            token_secret: token_secret()?,
            key_source,
        })
    }
}

pub(crate) fn backend_key() -> Result<Option<Secret>> {
    read_checked("REPRISE_TOKEN", reprise_service::check_key)
}

pub(crate) fn token_secret() -> Result<Option<String>> {
    let secret = read_checked("REPRISE_TOKEN_SECRET", reprise_service::check_token_secret)?;
    Ok(secret.map(|secret| secret.value))
}

pub(crate) fn read_checked(
    name: &str,
    check: fn(&str) -> std::result::Result<(), String>,
) -> Result<Option<Secret>> {
    let Some(secret) = read(name)? else { return Ok(None) };
    check(&secret.value)
        .map_err(|why| Error::usage(format_args!("the secret in {} {why}", secret.source)))?;
    Ok(Some(secret))
}

/// The secret in `name` or `name_FILE`. A blank variable counts as unset.
///
/// The file's permissions are not checked, because Docker and Kubernetes mount secrets readable by everyone in the
/// container.
pub(crate) fn read(name: &str) -> Result<Option<Secret>> {
    let variable =
        |name: &str| env::var_os(name).filter(|it| !it.to_string_lossy().trim().is_empty());
    let file_variable = format!("{name}_FILE");
    match (variable(name), variable(&file_variable)) {
        (None, None) => Ok(None),
        (Some(_), Some(_)) => {
            Err(Error::usage(format_args!("{name} and {file_variable} are both set; unset one")))
        }
        (Some(value), None) => match value.into_string() {
            Ok(value) => Ok(Some(Secret { value, source: name.to_owned() })),
            Err(_) => Err(Error::usage(format_args!("{name} is not UTF-8 text"))),
        },
        // The message leaves the path out, in case the secret itself was put in the wrong variable.
        (None, Some(path)) => read_file(Path::new(&path)).map(Some).map_err(|why| {
            Error::usage(format_args!("cannot use the file that {file_variable} names: {why}"))
        }),
    }
}

fn read_file(path: &Path) -> std::result::Result<Secret, Box<dyn std::error::Error>> {
    let text = read_text(path, FILE_BYTES, "bytes in a secret")?;
    if text.trim().is_empty() {
        return Err("it is empty".into());
    }
    // Spaces stay, since a password can end in one.
    let value = text.trim_end_matches(['\r', '\n']).to_owned();
    Ok(Secret { value, source: path.display().to_string() })
}
