//! `ggp player`, and the binary that its crate builds into.

use std::fs;
use std::io::{BufRead, BufReader, Lines};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStderr, Command, Stdio};
use std::time::{Duration, Instant};

use ggp_arena::protocol::{Address, Message, Reply, Step, Term, send};
use ggp_compiler::Sheet;
use ggp_runtime::{Engine, Position, Rng, Role};

use crate::{Run, command, run};

/// Its one fact doubles in size at each step, so it never grounds.
const DOUBLING: &str = "(role solo) (init z) (legal solo go) (goal solo 0) (<= terminal (true (pair (pair ?a ?b) ?c)))
(<= (next (pair ?t ?t)) (true ?t))";

/// Neither a name for a module, nor text that could stand in Rust as it is.
const AWKWARD_FILE: &str = if cfg!(unix) { "8 \"fn\" \\ }\ncargo::error=é.GDL" } else { "8 'fn' } é.GDL" };

fn bundled(name: &str) -> &'static str {
    ggp_games::find(name).unwrap().rules
}

fn write(path: PathBuf, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
}

/// Runs `ggp player sheets -o mine` in `folder`.
fn make(folder: impl AsRef<Path>, options: &[&str]) -> Run {
    run(command(&["player", "sheets", "-o", "mine"]).args(options).current_dir(folder), b"")
}

#[test]
fn nothing_is_written_over_or_for_faulty_input() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    make(&folder, &[]).assert_fails(1, "cannot read the folder sheets");
    write(path("sheets/notes.txt"), "");
    make(&folder, &[]).assert_fails(1, "sheets has no `.kif`, `.gdl` or `.hrf` file");
    write(path("sheets/nim.kif"), "(role a");
    make(&folder, &[]).assert_fails(1, "nim.kif:1:1");
    write(path("sheets/nim.kif"), bundled("nim"));
    make(&folder, &["--ggp-path", "sheets"]).assert_fails(1, "sheets is not a checkout of ggp");
    make(&folder, &["--ggp-rev", "v1"]).assert_fails(2, "--ggp-git");
    assert!(!path("mine").exists());

    write(path("mine/src/main.rs"), "precious");
    make(&folder, &[]).assert_fails(1, "mine is not empty");
    assert_eq!(fs::read_to_string(path("mine/src/main.rs")).unwrap(), "precious");
    assert_eq!(fs::read_dir(path("mine")).unwrap().count(), 1);
}

#[test]
fn a_repository_stays_text_in_the_manifest() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path().join("sheets/nim.kif"), bundled("nim"));
    make(&folder, &["--ggp-git", "file:///a\"b\\c", "--ggp-rev", "v1\n\u{7f}"]).output();
    let manifest = fs::read_to_string(folder.path().join("mine/Cargo.toml")).unwrap();
    assert!(manifest.contains(r#"ggp-compiler = { git = "file:///a\"b\\c", rev = "v1\n\u007f" }"#), "{manifest}");
}

#[test]
fn a_player_uses_its_compiled_games_in_scrambled_and_reordered_matches() {
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let folder = scratch.join("player");
    let _ = fs::remove_dir_all(&folder);
    for (file, rules) in [("a.kif", DOUBLING), ("match.kif", bundled("tictactoe")), (AWKWARD_FILE, bundled("nim"))] {
        write(folder.join("sheets").join(file), rules);
    }
    assert!(make(&folder, &[]).output().starts_with("Made a player for 3 games in mine"));

    let (binary, said) = build(&folder.join("mine"));
    assert!(said.contains("\"a.kif\" is left out") && said.contains("--> games/a.kif:2:1"), "{said}");
    let help = run(Command::new(&binary).arg("--help").stdin(Stdio::piped()).stdout(Stdio::piped()), b"").stdout;
    assert!(help.contains("--port") && help.contains(&format!("{:?}", [AWKWARD_FILE, "match.kif"])), "{help}");

    let mut player = Player::start(&binary, &["--agent", "default:playouts=600"]);
    player.play(bundled("tictactoe"), Engine::Compiled);
    player.play(bundled("nim"), Engine::Compiled);
    // The same rules but for a score.
    player.play(&bundled("tictactoe").replace(" 100)", " 99)"), Engine::Tape);
    drop(player);

    let manual = fs::read_to_string(checkout().join("docs/players.md")).unwrap();
    let own_agent = manual.split("```rust\n").nth(1).unwrap().split_once("```").unwrap().0;
    write(folder.join("mine/src/main.rs"), own_agent);
    Player::start(&build(&folder.join("mine")).0, &[]).play(bundled("tictactoe"), Engine::Compiled);
}

fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The binary, and what Cargo said. It shares its settings and its target folder with the tests of users' crates.
fn build(folder: &Path) -> (PathBuf, String) {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("user-target");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(folder).env("CARGO_TARGET_DIR", &target).args(["build", "--release", "--offline"]);
    let output = cargo.args(["--color=never", "--config"]).arg(checkout().join("tests/user/profile.toml")).output();
    let (succeeded, said) = output.map(|it| (it.status.success(), String::from_utf8(it.stderr).unwrap())).unwrap();
    assert!(succeeded && !said.contains(") generated "), "{said}");
    (target.join("release/ggp-player"), said)
}

struct Player {
    process: Child,
    address: Address,
    log: Lines<BufReader<ChildStderr>>,
    rng: Rng,
}

impl Player {
    /// With no environment, it could not find a toolchain. Its agent must stop by count, since the clocks are long.
    fn start(binary: &Path, options: &[&str]) -> Self {
        let mut command = Command::new(binary);
        command.args(["--port", "0", "--seed", "1", "--no-ponder"]).args(options).env_clear();
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let greeting = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let address = greeting.strip_prefix("listening on ").unwrap().parse().unwrap();
        Self { log: BufReader::new(process.stderr.take().unwrap()).lines(), process, address, rng: Rng::new(1) }
    }

    /// Referees a match in disguise, in which the player has the first role and must settle on `engine`.
    fn play(&mut self, rules: &str, engine: Engine) {
        let seed = self.rng.next_u64();
        let text = Sheet::parse("game.kif", rules).unwrap().transcript().scrambled(seed).reordered(seed).to_string();
        let mut position =
            Position::new(Sheet::parse("start", &text).unwrap().load(Some(Engine::Interpreter)).unwrap());
        let (id, clock) = (format!("m.{seed}"), Duration::from_secs(60));
        let (role, rules) = (position.role_name(Role::new(0)).parse().unwrap(), Term::all(&text).unwrap());
        let start = Message::Start { id: id.clone(), role, rules, start_clock: clock, play_clock: clock };
        assert_eq!(self.ask(&start), Reply::Ready);

        let mut step = Step::Nil;
        while !position.is_terminal() {
            let mut choose = |role| self.rng.choose(&position.legal_names(role)).unwrap().clone();
            let mut moves: Vec<String> = position.roles().map(&mut choose).collect();
            match self.ask(&Message::Play { id: id.clone(), step }) {
                Reply::Move(action) => moves[0] = action.to_string(),
                other => panic!("{other:?}"),
            }
            position.play_text(&moves).unwrap();
            step = Step::Joint(moves.iter().map(|action| action.parse().unwrap()).collect());
        }
        assert_eq!(self.ask(&Message::Stop { id: id.clone(), step }), Reply::Done);

        let log: Vec<String> =
            (&mut self.log).map(Result::unwrap).take_while(|it| *it != format!("{id}: over")).collect();
        let settled = log.iter().rfind(|line| line.contains(" engine from step "));
        assert!(settled.is_some_and(|line| line.starts_with(&format!("{id}: on the {engine} engine"))), "{log:#?}");
        assert!(!log.iter().any(|line| line.ends_with(", at random")), "{log:#?}");
    }

    fn ask(&self, message: &Message) -> Reply {
        send(&self.address, message, Instant::now() + Duration::from_secs(90)).unwrap()
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
