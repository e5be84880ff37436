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
pub(in crate::commands) struct ReceiptSet {
    valid: HashMap<Hash, Vec<Claims>>,
    /// The reason to give for a log without a valid receipt. If any receipt was invalid, it is the first
    /// one's error.
    reason_if_missing: receipt::Error,
}

impl ReceiptSet {
    /// Reads and checks the receipts. An unreadable receipt is an error of the command, because it is no sign
    /// that a log is false.
    pub(in crate::commands) fn read(
        context: &Context,
        source: &Path,
        keys: Option<&Path>,
        logs: &[PathBuf],
    ) -> Result<Self> {
        let mut valid = HashMap::<_, Vec<_>>::new();
        let mut reason_if_missing = None;
        for (number, checked) in (1_u64..).zip(trust::check_all(context, source, keys, logs)?) {
            match checked {
                Ok(receipt) => valid.entry(receipt.claims.run).or_default().push(receipt.claims),
                Err(error) if exit_code(error.severity()) >= UNREADABLE => {
                    return Err(refused(format_args!("receipt {number}"), &error));
                }
                Err(error) => {
                    output::aside(format_args!("warning: receipt {number}: {error}"));
                    reason_if_missing.get_or_insert(error);
                }
            }
        }
        Ok(Self {
            valid,
            reason_if_missing: reason_if_missing.unwrap_or(receipt::Error::Mismatch("run")),
        })
    }

    /// Turns a pass that no receipt vouches for into `unauthorized`. A failure keeps its verdict.
    pub(in crate::commands) fn authorize(&self, report: &mut Report) {
        if !report.verdict.is_storable() {
            return;
        }
        let mut cause = self.reason_if_missing.clone();
        for claims in report.run.and_then(|run| self.valid.get(&run)).into_iter().flatten() {
            match claims.matches(report) {
                Ok(()) => return claims.vouch_for(report),
                Err(error) => cause = error,
            }
        }
        report.unauthorize(cause.code(), cause);
    }
}
