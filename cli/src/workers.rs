//! The secret with which a service and its workers trust each other.

use std::sync::Arc;

use reprise_nats::{Broker, ReplayKey, ReplayWorkers};
use reprise_verifier::remote::Workers;

use crate::context::Context;
use crate::error::{Error, Result};
use crate::secrets;

const SECRET: &str = "REPRISE_WORKER_SECRET";

/// The key, if the environment has the secret.
pub(crate) fn key(context: &Context) -> Result<Option<ReplayKey>> {
    let Some(secret) = secrets::read_checked(SECRET, reprise_service::check_token_secret)? else {
        return Ok(None);
    };
    let others = [secrets::token_secret()?, secrets::backend_key()?.map(|key| key.value)];
    if others.iter().flatten().any(|other| other.trim() == secret.value.trim()) {
        return Err(Error::usage(format_args!(
            "{SECRET} must differ from REPRISE_TOKEN and REPRISE_TOKEN_SECRET, which workers must not have"
        )));
    }
    Ok(Some(ReplayKey::new(&secret.value, &context.game_options.sandbox.limits().join(" "))))
}

/// The workers of `serve --workers`.
pub(crate) fn connect(broker: &Broker, context: &Context) -> Result<Arc<dyn Workers>> {
    let key = key(context)?.ok_or_else(|| {
        Error::usage(format_args!(
            "--workers needs {SECRET}, with the same value as the workers have; \
             `openssl rand -hex 32` makes a good one"
        ))
    })?;
    Ok(Arc::new(ReplayWorkers::start(broker.clone(), key)?))
}
