//! What the server asks of the operating system.

/// Makes the calling thread give way to live play. Only Linux has a nice value for each thread.
pub(crate) fn lower_thread_priority() {
    #[cfg(target_os = "linux")]
    rustix::process::nice(10).ok();
}

/// Raises the process's limit on open files to `wanted`, or as near to it as is allowed. Returns how many of
/// those it may then have.
#[cfg(unix)]
pub(crate) fn allow_open_files(wanted: u64) -> u64 {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let current = current.unwrap_or(u64::MAX);
    let raised = wanted.min(maximum.unwrap_or(u64::MAX));
    if raised > current
        && setrlimit(Resource::Nofile, Rlimit { current: Some(raised), maximum }).is_ok()
    {
        return raised;
    }
    wanted.min(current)
}

#[cfg(not(unix))]
pub(crate) fn allow_open_files(wanted: u64) -> u64 {
    wanted
}
