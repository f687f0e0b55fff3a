use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

use ggp_arena::protocol::{Message, Request, Status, read_request, write_response};

use crate::command;

/// Signals the command once its remote player, which never answers a PLAY, has heard `messages` messages.
fn assert_releases(signal: i32, messages: usize, arguments: impl Fn(&str) -> Vec<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let arguments = arguments(&format!("http://{}", listener.local_addr().unwrap()));
    let mut child = command(&arguments.iter().map(String::as_str).collect::<Vec<_>>()).spawn().unwrap();
    let _open_input = child.stdin.take();
    let hear = || {
        let (stream, _) = listener.accept().unwrap();
        let Ok(Request::Message(text)) = read_request(&stream) else { panic!("no message came") };
        let message: Message = text.parse().unwrap();
        if !matches!(message, Message::Play { .. }) {
            write_response(&stream, Status::Ok, "ready").unwrap();
        }
        (message, stream)
    };
    let heard: Vec<_> = (0..messages).map(|_| hear()).collect();
    let Message::Start { id, .. } = &heard[0].0 else { panic!("{heard:?}") };
    assert!(Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap().success());
    assert_eq!(hear().0, Message::Abort { id: id.clone() });
    assert_eq!(child.wait().unwrap().signal(), Some(signal));
}

fn words(line: String) -> Vec<String> {
    line.split(' ').map(str::to_owned).collect()
}

#[test]
fn a_signal_releases_remote_players_and_ends_the_process() {
    let [interrupt, terminate] = [2, 15];
    assert_releases(interrupt, 2, |player| words(format!("match tictactoe {player} random --play-clock 600")));
    assert_releases(interrupt, 1, |player| words(format!("match tictactoe human {player}")));

    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("t.toml");
    assert_releases(terminate, 2, |player| {
        let plan = format!("games = ['nim']\nagents = ['{player}', 'random']\nmatches = 2\nplay-clock = 600");
        std::fs::write(&file, plan).unwrap();
        vec!["tournament".to_owned(), file.to_str().unwrap().to_owned()]
    });
}

#[test]
fn a_signal_ends_the_training_of_a_network_with_its_file_beside_older_ones() {
    let folder = tempfile::tempdir().unwrap();
    let old = ["t.network", "t.network.interrupted"].map(|name| folder.path().join(name));
    old.iter().for_each(|old| std::fs::write(old, r#"{"format":"ggp-trained"}"#).unwrap());
    let mut command = command(&["train", "tictactoe", "default", "-o", "t.network", "--playouts", "1000000000000"]);
    let mut child = command.current_dir(&folder).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("matches of self-play")));
    assert!(Command::new("sh").args(["-c", &format!("kill -2 {}", child.id())]).status().unwrap().success());
    assert!(child.wait().unwrap().success());
    let game =
        ggp_compiler::Sheet::parse("t.kif", ggp_games::find("tictactoe").unwrap().rules).unwrap().load(None).unwrap();
    assert!(ggp_compiler::network::read(folder.path().join("t.network.interrupted-2"), &*game).unwrap().matches > 0);
    old.iter().for_each(|old| assert_eq!(std::fs::read_to_string(old).unwrap(), r#"{"format":"ggp-trained"}"#));
}
