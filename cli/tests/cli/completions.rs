//! `completions`, and the name that a program goes by.

use crate::Workdir;

#[test]
fn every_shell_gets_the_commands_and_options_that_help_shows() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = Workdir::new().ok(&format!("completions {shell}")).text();
        for word in ["salvage", "junit", "journal"] {
            assert!(script.contains(word), "{shell} lacks {word}");
        }
        assert!(!script.contains("check-answer"), "{shell} offers a hidden command");
    }
}

#[cfg(unix)]
#[test]
fn bash_completes_a_program_under_its_own_name() {
    for name in ["reprise", "vault", "my-game"] {
        let workdir = Workdir::new();
        std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_reprise"), workdir.path(name)).unwrap();
        let script = format!(
            r#"eval "$(./{name} completions bash)"
            function=$(complete -p {name} | sed 's/.*-F \([^ ]*\).*/\1/')
            COMP_WORDS=({name} veri) COMP_CWORD=1
            $function {name} veri {name}; echo "${{COMPREPLY[*]}}"
            COMP_WORDS=({name} fixtures check --ju) COMP_CWORD=3
            $function {name} --ju check; echo "${{COMPREPLY[*]}}"
            COMP_WORDS=({name} simulate au) COMP_CWORD=2
            $function {name} au simulate; echo "${{COMPREPLY[*]}}"
            ./{name} view --help | tail -n 1"#
        );
        let mut bash = std::process::Command::new("bash");
        let ran = bash.args(["-c", &script]).current_dir(workdir.path("")).output().unwrap();
        let expected = format!("verify\n--junit\nautobattler\n  {name} view 3fa9 --out run.html\n");
        assert_eq!(String::from_utf8_lossy(&ran.stdout), expected, "{ran:?}");
    }
}
