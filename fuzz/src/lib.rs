//! What must hold for any input. A panic is a finding too, even one that the verifier would contain.

pub mod backups;
pub mod commands;
pub mod content;
pub mod golden;
pub mod json;
pub mod logs;
pub mod real_time;
pub mod receipts;

use std::sync::LazyLock;

use reprise_core::Registry;

static REGISTRY: LazyLock<Registry> = LazyLock::new(|| Registry::builtin().unwrap());
