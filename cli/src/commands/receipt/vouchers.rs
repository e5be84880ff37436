//! The receipts of `reprise verify --receipt`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use reprise_core::Hash;
use reprise_verifier::Report;
use reprise_verifier::receipt::{self, Claims};

use super::{refused, trust};
use crate::context::Context;
use crate::error::{Result, UNREADABLE, exit_code};
use crate::output;

/// Valid receipts by run.
pub(in crate::commands) struct Vouchers {
    valid: HashMap<Hash, Vec<Claims>>,
    /// What a log without one is told: why the first false receipt is false, if there is one.
    lack: receipt::Error,
}

impl Vouchers {
    /// A receipt that cannot be judged ends the command, since it is no sign of a false log.
    pub(in crate::commands) fn read(
        context: &Context,
        source: &Path,
        keys: Option<&Path>,
        logs: &[PathBuf],
    ) -> Result<Self> {
        let mut valid = HashMap::<_, Vec<_>>::new();
        let mut lack = None;
        for (number, checked) in (1_u64..).zip(trust::check_all(context, source, keys, logs)?) {
            match checked {
                Ok(receipt) => valid.entry(receipt.claims.run).or_default().push(receipt.claims),
                Err(error) if exit_code(error.severity()) >= UNREADABLE => {
                    return Err(refused(format_args!("receipt {number}"), &error));
                }
                Err(error) => {
                    output::aside(format_args!("warning: receipt {number}: {error}"));
                    lack.get_or_insert(error);
                }
            }
        }
        Ok(Self { valid, lack: lack.unwrap_or(receipt::Error::Mismatch("run")) })
    }

    /// Turns a pass that no receipt vouches for into `unauthorized`. A failure keeps its verdict.
    pub(in crate::commands) fn authorize(&self, report: &mut Report) {
        if !report.verdict.is_storable() {
            return;
        }
        let mut cause = self.lack.clone();
        for claims in report.run.and_then(|run| self.valid.get(&run)).into_iter().flatten() {
            match claims.matches(report) {
                Ok(()) => return claims.vouch_for(report),
                Err(error) => cause = error,
            }
        }
        report.unauthorize(cause.code(), cause);
    }
}
