//! `ggp compile`.

use std::fs;

use crate::{command, ggp, run};

#[test]
fn two_runs_print_the_same_module() {
    let module = ggp(&["compile", "connect-four"], "").output();
    assert!(module.contains("use ggp as runtime;") && module.contains("`(drop _)`"), "{module}");
    assert!(module == ggp(&["compile", "connect-four"], "").output());
}

#[test]
fn the_runtime_can_be_named() {
    let module = ggp(&["compile", "nim", "--runtime", "ggp_runtime"], "").output();
    assert!(module.contains("use ggp_runtime as runtime;"));
    ggp(&["compile", "nim", "--runtime", "a; b"], "").assert_fails(1, "`a; b` is not a path to a crate");
}

#[test]
fn output_replaces_only_its_own_kind() {
    let folder = tempfile::tempdir().unwrap();
    let compile = |arguments: &str| run(command(&Vec::from_iter(arguments.split(' '))).current_dir(&folder), b"");
    let rules = ggp_games::find("nim").unwrap().rules;
    fs::write(folder.path().join("mine.kif"), rules).unwrap();
    for _ in 0..2 {
        compile("compile nim -o nim.rs").output();
        compile("compile nim --emit rules -o checked.kif").output();
    }
    compile("check checked.kif --steps 0").output();
    compile("compile mine.kif -o ./mine.kif").assert_fails(2, "it is the input");
    compile("compile nim -o mine.kif").assert_fails(1, "it is not a module that ggp generated");
    compile("compile nim --emit rules -o mine.kif").assert_fails(1, "would be lost");
    compile("compile nim --emit ground -o nim.rs").assert_fails(1, "would be lost");
    assert_eq!(fs::read_to_string(folder.path().join("mine.kif")).unwrap(), rules);
}

#[cfg(unix)]
#[test]
fn output_can_be_standard_output_wherever_that_leads() {
    let (arguments, module) = (["compile", "nim", "-o", "/dev/stdout"], ggp(&["compile", "nim"], "").output());
    assert!(ggp(&arguments, "").output() == module);
    let log = tempfile::NamedTempFile::new().unwrap();
    fs::write(&log, "earlier\n").unwrap();
    let appending = fs::File::options().append(true).open(&log).unwrap();
    run(command(&arguments).stdout(appending), b"").output();
    assert!(fs::read_to_string(&log).unwrap() == format!("earlier\n{module}"));
}
