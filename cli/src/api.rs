//! The service's public routes, as an operator's commands call them. They go to `--server`, or to the service that
//! holds the journal, or else to the same routes in this process.

use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

use reprise_core::Hash;
use reprise_journal::{Journal, system};
use reprise_server::{Client, Embedded, Method};
use reprise_service::{Service, Settings, SystemClock};
use serde_json::{Value, json};

use crate::context::Context;
use crate::error::{Error, FAULT, Result};
use crate::head_file::HeadFile;
use crate::output;
use crate::secrets;

/// How many items of a list are asked for at once.
const PAGE: usize = 100;

pub(crate) enum Api {
    Served(Client),
    Embedded {
        routes: Embedded,
        /// Whether it signs passes and tokens with the secret that the journal's service has.
        has_token_secret: bool,
        /// Why the journal takes no writes, if it takes none.
        refusal: Option<String>,
    },
}

/// The option of every command that leaves an entry in the audit trail.
#[derive(clap::Args)]
pub(crate) struct Reason {
    /// Why, for the audit trail
    #[arg(long, value_name = "TEXT")]
    pub(crate) reason: Option<String>,
}

impl Api {
    pub(crate) fn open(context: &Context) -> Result<Self> {
        let folder = context.journal_folder();
        if let Some(client) = context.server()?.or_else(|| Client::holding(folder)) {
            return Ok(Self::Served(client));
        }
        match Journal::open(folder) {
            Ok(journal) => Self::embed(journal, folder, context),
            // The holder may be a service that was still starting.
            Err(error) => Ok(Self::Served(Client::holding(folder).ok_or(error)?)),
        }
    }

    /// A secret that the journal's folder lacks is made up for this command alone, so that no file is left behind.
    fn embed(journal: Journal, folder: &Path, context: &Context) -> Result<Self> {
        let failed = |error| Error::io(folder.display(), error);
        let made_up =
            || system::random_bytes().map(|bytes| Hash(bytes).to_string()).map_err(failed);
        let given = secrets::token_secret()?;
        let has_token_secret = given.is_some() || folder.join("token-secret").exists();
        let settings = Settings {
            backend_key: Some(made_up()?),
            token_secret: if has_token_secret { given } else { Some(made_up()?) },
            removals_file: HeadFile::find(&journal).map(|file| file.removals_file()),
            ..Settings::default()
        };
        let refusal = journal.check_writable().err().map(|error| error.to_string());
        let clock = Arc::new(SystemClock::default());
        let service = Service::attach(journal.into(), context.registry.clone(), settings, clock);
        let service = service.map_err(|error| Error::new(FAULT, error))?;
        Ok(Self::Embedded {
            routes: Embedded::start(service).map_err(failed)?,
            has_token_secret,
            refusal,
        })
    }

    /// [`open`](Self::open), for a command that issues a pass or a token.
    pub(crate) fn open_to_sign(context: &Context) -> Result<Self> {
        match Self::open(context)? {
            Self::Embedded { has_token_secret: false, .. } => Err(Error::usage(
                "no service holds the journal, and its folder has no token secret to sign with; \
                 start the service, or set REPRISE_TOKEN_SECRET as it does",
            )),
            api => Ok(api),
        }
    }

    fn call(&self, method: Method, path: &str, body: Option<&Value>) -> Result<Value> {
        match self {
            Self::Served(client) => Ok(client.request(method, path, body)?),
            Self::Embedded { routes, refusal, .. } => {
                let client = routes.client();
                let refusal = refusal.as_ref().filter(|_| method != Method::GET);
                client.request(method, path, body).map_err(|mut error| {
                    if let Some(refusal) = refusal {
                        return Error::new(FAULT, refusal);
                    }
                    // Its port means nothing to the user.
                    error.message = error.message.replacen(&format!(" at {}", client.url()), "", 1);
                    error.into()
                })
            }
        }
    }

    /// `query` is an object. Here and in a body, a field that is null is left out.
    pub(crate) fn get(&self, path: &str, query: &Value) -> Result<Value> {
        self.call(Method::GET, &with_query(path, query), None)
    }

    pub(crate) fn post(&self, path: &str, mut body: Value) -> Result<Value> {
        if let Some(fields) = body.as_object_mut() {
            fields.retain(|_, value| !value.is_null());
        }
        self.call(Method::POST, path, Some(&body))
    }

    pub(crate) fn delete(&self, path: &str, why: &Reason) -> Result<Value> {
        self.call(Method::DELETE, &with_query(path, &json!({"reason": why.reason})), None)
    }

    /// The first page of a list, with up to `limit` items in its field `list`, from as many pages as that takes.
    pub(crate) fn pages(
        &self,
        path: &str,
        mut query: Value,
        list: &str,
        limit: usize,
    ) -> Result<Value> {
        let mut first = None;
        let mut all = Vec::new();
        loop {
            query["limit"] = PAGE.min(limit - all.len()).into();
            let page = self.get(path, &query)?;
            all.extend(items(&page[list]).iter().take(limit - all.len()).cloned());
            query["cursor"] = page["next"].clone();
            first.get_or_insert(page);
            if query["cursor"].is_null() || all.len() == limit {
                break;
            }
        }
        if !query["cursor"].is_null() {
            output::aside(format_args!("note: these are the first {limit}; --limit gives more"));
        }
        let mut joined = first.filter(Value::is_object).unwrap_or_default();
        joined[list] = all.into();
        joined["next"] = query["cursor"].take();
        Ok(joined)
    }
}

/// The items of an array.
pub(crate) fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// Text as one segment of a path, or a value in a query. Dots are encoded too, so that `..` is a name.
pub(crate) fn encoded(text: &str) -> String {
    text.bytes().fold(String::new(), |mut encoded, byte| {
        match byte.is_ascii_alphanumeric() || b"-_".contains(&byte) {
            true => encoded.push(byte.into()),
            false => write!(encoded, "%{byte:02X}").unwrap_or_default(),
        }
        encoded
    })
}

fn with_query(path: &str, query: &Value) -> String {
    let fields = query.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), encoded);
    let pairs: Vec<_> = fields.map(|(name, value)| format!("{name}={}", text(value))).collect();
    if pairs.is_empty() { path.to_owned() } else { format!("{path}?{}", pairs.join("&")) }
}
