//! A user's workspace, built by Cargo: one crate with the macro, and one with a build script.
//!
//! It is built once, in release, where the lanes kernels are compiled too. The other tests are the debug build.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use ggp::search::SelfPlay;
use ggp::{Engine, Limits, Rng, Role, Simd, Start};
use ggp_compiler::network;

use crate::support::sheet;

/// Over at once, with the score `SCORE`.
const INSTANT: &str = "(role solo) (legal solo wait) terminal (goal solo SCORE)";
const UNSAFE: &str = "(role solo)\n(<= terminal (distinct ?what solo))";
const DOUBTFUL: &str = "(role solo) (legal solo wait) (goal solo 3)\n(<= terminal undefined)";
const ENDLESS: &str = include_str!("../sheets/endless.kif");

struct Workspace(PathBuf);

impl Workspace {
    /// A fresh copy of `tests/user`. The target folder is kept from run to run.
    fn new() -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
        let read = |path: &str| fs::read_to_string(root.join(path)).unwrap();
        let user = Self(Path::new(env!("CARGO_TARGET_TMPDIR")).join("user"));
        let _ = fs::remove_dir_all(&user.0);
        for file in [
            "Cargo.toml",
            "with-macro/Cargo.toml",
            "with-macro/src/main.rs",
            "with-script/Cargo.toml",
            "with-script/build.rs",
            "with-script/src/main.rs",
        ] {
            user.write(file, &read(&format!("tests/user/{file}")).replace("CHECKOUT", root.to_str().unwrap()));
        }
        user.write(".cargo/config.toml", &read("tests/user/profile.toml"));
        user.write("Cargo.lock", &read("Cargo.lock"));
        let awkward = read("tests/sheets/awkward.kif");
        user.write("with-macro/awkward.kif", &awkward);
        user.write("with-script/games/awkward.kif", &awkward);
        for name in ["tictactoe", "connect-four", "monty-hall"] {
            user.write(&format!("with-macro/{name}.kif"), sheet(name).text());
        }
        for file in ["with-macro/instant.kif", "with-script/games/instant.kif"] {
            user.write(file, &INSTANT.replace("SCORE", "1"));
        }
        user.write("with-macro/src/written.rs", &sheet("nim").compile().unwrap().to_rust("renamed").unwrap());

        let manual = read("README.md") + &read("docs/library.md");
        let blocks = manual.split("```rust\n").skip(1).map(|block| block.split_once("```").unwrap().0);
        let programs: Vec<_> =
            blocks.filter(|block| block.contains("ggp::ggp!") && block.contains("fn main")).collect();
        assert_eq!(programs.len(), 5);
        for (index, program) in programs.into_iter().enumerate() {
            user.write(&format!("with-macro/examples/manual{index}.rs"), &format!("use renamed as ggp;\n{program}"));
        }
        user
    }

    fn write(&self, file: &str, text: &str) {
        let path = self.0.join(file);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
    }

    /// Whether it succeeded, and all that it printed.
    fn cargo(&self, verb: &str, arguments: &[&str]) -> (bool, String) {
        let mut command = Command::new(env!("CARGO"));
        command.current_dir(&self.0).env("CARGO_TARGET_DIR", self.0.with_file_name("user-target"));
        let output = command.args([verb, "--release", "--offline", "--color=never"]).args(arguments).output().unwrap();
        (output.status.success(), String::from_utf8([output.stderr, output.stdout].concat()).unwrap())
    }

    #[track_caller]
    fn expect(&self, succeeds: bool, binary: &str, words: &[&str]) {
        let (succeeded, output) = self.cargo("run", &["--bin", binary]);
        let missing = words.iter().find(|words| !output.contains(**words));
        assert!(succeeded == succeeds && missing.is_none(), "{missing:?} is missing from:\n{output}");
    }
}

/// One test, since the steps share a folder and Cargo would run them one at a time anyway.
#[test]
fn a_users_crates_build_and_follow_their_sheets() {
    let user = Workspace::new();
    a_module_plays_as_the_tape_does_and_carries_its_network(&user);
    the_manual_runs(&user);
    generated_code_passes_strict_lints(&user);
    the_macro_follows_its_sheet(&user);
    the_script_follows_its_folder(&user);
}

fn a_module_plays_as_the_tape_does_and_carries_its_network(user: &Workspace) {
    let sheet = sheet("connect-four");
    let tape = sheet.load(Some(Engine::Tape)).unwrap();
    let play = |simd| {
        let tally = tape.lanes(simd).unwrap().playouts(tape.initial(), 5_000, &mut Rng::new(7));
        format!("compiled on {simd}: {tally:?}\n")
    };
    let start = Start::new(tape.clone(), Role::new(0)).with_limits(Limits::playouts(20_000));
    let weights = SelfPlay::new().train(&start, None, |_| {}).unwrap().unwrap();
    user.write("with-macro/connect-four.network", &network::to_text(&weights, &*tape).unwrap());
    let built_in = format!("trained: {:?}\nsymmetries: 2", Some(weights.bias.iter().sum::<f32>()));
    user.expect(true, "with-macro", &[&Simd::available().map(play).collect::<String>(), &built_in, "score [1]"]);
}

fn the_manual_runs(user: &Workspace) {
    for (example, words) in
        ["(cell ", "(cell ", "every state of", "it plays Drop(", "saw {(opened "].into_iter().enumerate()
    {
        let (succeeded, output) = user.cargo("run", &["--example", &format!("manual{example}")]);
        assert!(succeeded && output.contains(words), "{output}");
    }
}

/// The crates deny rustc's lints themselves, so those are checked even without Clippy.
fn generated_code_passes_strict_lints(user: &Workspace) {
    if Command::new(env!("CARGO")).args(["clippy", "--version"]).output().unwrap().status.success() {
        let (succeeded, output) = user.cargo("clippy", &["--", "-D", "warnings", "-D", "clippy::pedantic"]);
        assert!(succeeded, "{output}");
    }
}

fn the_macro_follows_its_sheet(user: &Workspace) {
    const FILE: &str = "with-macro/instant.kif";
    user.write(FILE, UNSAFE);
    user.expect(false, "with-macro", &["error: `?what` is never bound", "--> with-macro/instant.kif:2:24"]);
    user.write(FILE, DOUBTFUL);
    user.expect(true, "with-macro", &["warning", "`undefined`", "--> with-macro/instant.kif:2:14", "score [3]"]);
    fs::remove_file(user.0.join(FILE)).unwrap();
    user.expect(false, "with-macro", &["error: there is no file", "instant.kif"]);

    user.write("with-macro/8puzzle.kif", INSTANT);
    user.write(
        "with-macro/src/main.rs",
        r#"renamed::ggp!("8puzzle.kif"); renamed::ggp!(puzzle);
        renamed::ggp!("tictactoe.kif", network = "connect-four.network"); fn main() {}"#,
    );
    let words = [
        "`8puzzle` starts with a digit",
        r#"ggp!(pub mod game = "8puzzle.kif")"#,
        r#"expected `"game.kif"` or"#,
        "connect-four.network` was trained on another game",
    ];
    user.expect(false, "with-macro", &words);

    let slips = "fn main() { tictactoe::Action::Mrak(1, 1); tictactoe::Action::Mark(1, tictactoe::Mark::X); }";
    user.write("with-macro/src/main.rs", &format!(r#"renamed::ggp!("tictactoe.kif"); {slips}"#));
    user.expect(false, "with-macro", &["`Mrak`", "expected `u8`, found `Mark`"]);
}

fn the_script_follows_its_folder(user: &Workspace) {
    user.expect(true, "with-script", &["score [1]"]);
    user.write("with-script/games/instant.kif", DOUBTFUL);
    user.expect(true, "with-script", &["warning", "`undefined`", "--> games/instant.kif:2:14", "score [3]"]);
    user.write("with-script/games/added.kif", UNSAFE);
    user.expect(false, "with-script", &["error: `?what` is never bound", "--> games/added.kif:2:24"]);
    fs::remove_file(user.0.join("with-script/games/added.kif")).unwrap();
    user.write("with-script/games/endless.kif", ENDLESS);
    user.expect(true, "with-script", &["score [3]", "endless.kif is loaded at first use"]);
    fs::remove_file(user.0.join("with-script/games/instant.kif")).unwrap();
    user.expect(false, "with-script", &["`instant`"]);
}
