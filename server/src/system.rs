//! What the server asks of the operating system.

/// Makes the calling thread give way to live play. Only Linux has a nice value for each thread.
pub(crate) fn lower_thread_priority() {
    #[cfg(target_os = "linux")]
    rustix::process::nice(10).ok();
}

/// Raises the process's limit on open files to `wanted`, or as near to it as is allowed. Returns how many of
/// those it may then have.
pub(crate) fn allow_open_files(wanted: u64) -> u64 {
    // If the limit cannot be raised, asking for none gives the limit as it is.
    let limit = rlimit::increase_nofile_limit(wanted).or_else(|_| rlimit::increase_nofile_limit(0));
    limit.map_or(wanted, |limit| limit.min(wanted))
}
