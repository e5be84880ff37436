//! In a trace of system calls, an fsync lies between the last write and each acknowledgement.

use std::collections::{BTreeMap, HashMap};
use std::process::Command;

use crate::process::{REPRISE, Running};
use crate::runs::{self, GAME};
use crate::trials::{Outcome, Trials, ensure};

const WRITES: [&str; 5] = ["write", "writev", "pwrite64", "pwritev", "pwritev2"];
const SYNCS: [&str; 2] = ["fsync", "fdatasync"];
/// The files that must be synced before a write is acknowledged.
const FILES: [&str; 2] = ["stores/commits-1/db", "head"];

#[test]
#[ignore = "needs strace"]
fn each_acknowledgement_follows_an_fsync() {
    let mut trials = Trials::new("traces", 4);
    let top = tempfile::tempdir().unwrap();
    let workdir = top.path().canonicalize().unwrap();
    for trial in 0..trials.count {
        // The first trace in ten creates a journal, and one in four stores several groups.
        let journal = workdir.join(format!("j{}", trial / 10));
        let count = 1 + trials.below(20) as u32 + if trial % 4 == 0 { 600 } else { 0 };
        let line = if trial % 2 == 0 {
            format!("simulate {GAME} --seed {trial} --runs {count}")
        } else {
            runs::write_file(&workdir.join("logs.rpl"), &runs::played(&trial.to_string(), count));
            "import logs.rpl".to_owned()
        };
        let calls = format!("trace={},{}", WRITES.join(","), SYNCS.join(","));
        let mut strace = Command::new("strace");
        strace.current_dir(&workdir).args(["-f", "-y", "-s", "0", "-o", "trace", "-e", &calls]);
        strace.args([REPRISE, "--json", "--journal"]).arg(&journal);
        strace.args(line.split(' ')).args(["--jobs", "1"]);
        let ended = Running::start(strace).wait().unwrap();
        assert!(ended.status.success(), "{ended}");
        assert_eq!(runs::acknowledged(&ended).len(), count as usize);

        let trace = std::fs::read_to_string(workdir.join("trace")).unwrap();
        let outcome = check(&trace, journal.to_str().unwrap()).map(|seen| {
            trials.tally("traces", 1);
            trials.tally("runs acknowledged", count as usize);
            trials.tally("writes to standard output", seen.acknowledgements);
            for (name, file) in seen.files {
                trials.tally(format!("writes to {name}"), file.begun);
                trials.tally(format!("fsyncs of {name}"), file.syncs);
            }
        });
        trials.judge(&format!("trace {trial}, `{line}`"), outcome);
    }
    trials.finish();
}

#[derive(Debug, Default)]
struct Seen {
    acknowledgements: usize,
    files: BTreeMap<&'static str, Writes>,
}

#[derive(Debug, Default)]
struct Writes {
    begun: usize,
    ended: usize,
    /// How many writes had ended when the last successful fsync began.
    durable: usize,
    syncs: usize,
}

/// Reads the output of `strace -f -y`, in which any write to standard output acknowledges.
fn check(trace: &str, journal: &str) -> Outcome<Seen> {
    let mut seen =
        Seen { acknowledgements: 0, files: FILES.map(|f| (f, Writes::default())).into() };
    // The call that each thread is in: its file, and for an fsync the writes that it covers.
    let mut calls: HashMap<&str, (&str, Option<usize>)> = HashMap::new();
    for (number, line) in (1..).zip(trace.lines()) {
        let Some((thread, call)) = line.split_once(' ') else { continue };
        if let Some((name, arguments)) = call.trim_start().split_once('(')
            && (WRITES.contains(&name) || SYNCS.contains(&name))
            && let Some((descriptor, rest)) = arguments.split_once('<')
            && let Some((path, _)) = rest.split_once('>')
        {
            let inside = path.strip_prefix(journal).and_then(|path| path.strip_prefix('/'));
            if descriptor == "1" {
                seen.acknowledgements += 1;
                for (name, file) in &seen.files {
                    ensure!(file.begun > 0, "line {number} comes before any write to {name}");
                    ensure!(file.durable == file.begun, "at line {number}, {name} is not synced");
                }
            } else if let Some(path) = inside
                && let Some(file) = seen.files.get_mut(path)
            {
                let covers = SYNCS.contains(&name).then_some(file.ended);
                file.begun += usize::from(covers.is_none());
                calls.insert(thread, (path, covers));
            }
        }
        if !call.ends_with("<unfinished ...>")
            && let Some((path, covers)) = calls.remove(thread)
        {
            let file = seen.files.get_mut(path).unwrap();
            match covers {
                None => file.ended += 1,
                Some(covers) if call.ends_with("= 0") => {
                    file.durable = file.durable.max(covers);
                    file.syncs += 1;
                }
                Some(_) => {}
            }
        }
    }
    ensure!(seen.acknowledgements > 0, "the trace has no acknowledgement");
    Ok(seen)
}

#[test]
fn the_checker_refuses_each_way_to_acknowledge_too_soon() {
    let call = |step| match step {
        "write" => r#"7  pwrite64(4</j/stores/commits-1/db>, ""..., 90, 0) = 90"#,
        "write(" => r#"7  pwrite64(4</j/stores/commits-1/db>, ""..., 90, 0 <unfinished ...>"#,
        ")write" => "7  <... pwrite64 resumed>) = 90",
        "sync" => "8  fdatasync(3</j/stores/commits-1/db>) = 0",
        "sync(" => "8  fdatasync(3</j/stores/commits-1/db> <unfinished ...>",
        ")sync" => "8  <... fdatasync resumed>)    = 0",
        "failed" => "8  fdatasync(3</j/stores/commits-1/db>) = -1 EIO (Input/output error)",
        "range" => {
            "8  sync_file_range(3</j/stores/commits-1/db>, 0, 90, SYNC_FILE_RANGE_WRITE) = 0"
        }
        "head" => r#"9  write(5</j/head>, ""..., 48) = 48"#,
        "headsync" => "9  fsync(5</j/head>) = 0",
        "ack" => r#"6  write(1<pipe:[11]>, ""..., 200) = 200"#,
        other => panic!("{other}"),
    };
    let judge = |steps: &'static str| {
        let trace: Vec<_> = steps.split(' ').map(call).collect();
        check(&trace.join("\n"), "/j").map(|seen| seen.acknowledgements)
    };
    assert_eq!(judge("write sync head headsync ack ack"), Ok(2));
    assert_eq!(judge("write( head )write sync( headsync )sync ack"), Ok(1));
    for (steps, cause) in [
        ("head headsync write ack", "stores/commits-1/db is not synced"),
        ("head headsync write range ack", "stores/commits-1/db is not synced"),
        ("head headsync write failed ack", "stores/commits-1/db is not synced"),
        ("head headsync write sync( ack )sync", "stores/commits-1/db is not synced"),
        ("head headsync write( sync )write ack", "stores/commits-1/db is not synced"),
        ("head headsync write sync( write )sync ack", "stores/commits-1/db is not synced"),
        ("head headsync write sync ack write ack", "line 7, stores/commits-1/db is not synced"),
        ("write head sync ack", "head is not synced"),
        ("write sync ack", "before any write to head"),
        ("write sync head headsync", "no acknowledgement"),
    ] {
        assert!(judge(steps).is_err_and(|why| why.contains(cause)), "{steps}");
    }
}
