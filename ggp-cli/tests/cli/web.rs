//! The routes and guards of `ggp web`. `tests/browser` drives the page itself.

use std::collections::BTreeSet;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::Child;

use serde_json::{Value, json};

use crate::{command, ggp};

/// A server on a free port. It ends even if the test fails.
struct Web {
    child: Child,
    host: String,
}

impl Drop for Web {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

impl Web {
    fn start(arguments: &[&str]) -> Self {
        let mut child = command(&[&["web", "--port", "0", "--seed", "1"], arguments].concat()).spawn().unwrap();
        let banner = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { child, host: banner.split('/').nth(2).unwrap().to_owned() }
    }

    fn send(&self, request: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        stream
    }

    /// The status and the whole response.
    fn exchange(&self, request: &str) -> (u16, String) {
        let mut response = String::new();
        self.send(request).read_to_string(&mut response).unwrap();
        (response[9..12].parse().unwrap(), response)
    }

    fn get(&self, path: &str) -> (u16, String) {
        self.exchange(&format!("GET {path} HTTP/1.1\r\nHost: {}\r\n\r\n", self.host))
    }

    fn request(&self, route: &str, body: &Value) -> String {
        let (host, body) = (&self.host, body.to_string());
        format!(
            "POST /api/v1/{route} HTTP/1.1\r\nHost: {host}\r\nOrigin: http://{host}\r\n\
             Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        )
    }

    fn post(&self, route: &str, body: &Value) -> (u16, Value) {
        let (status, response) = self.exchange(&self.request(route, body));
        (status, serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap())
    }

    #[track_caller]
    fn ask(&self, route: &str, body: Value) -> Value {
        let (status, reply) = self.post(route, &body);
        assert_eq!(status, 200, "{reply}");
        reply
    }

    #[track_caller]
    fn refuses(&self, route: &str, body: Value, wanted: u16, words: &str) {
        let (status, reply) = self.post(route, &body);
        assert!(status == wanted && reply["error"]["message"].as_str().unwrap().contains(words), "{status} {reply}");
    }

    fn load(&self, bundled: &str) -> Value {
        self.ask("rules/load", json!({ "name": bundled, "text": ggp_games::find(bundled).unwrap().rules }))
    }

    /// The first role's move called `text`, in the initial state.
    fn opening_move(&self, bundled: &str, text: &str) -> Value {
        let position = self.ask("play/position", json!({ "sheet": self.load(bundled)["sheet"], "line": [] }));
        position["legal"][0].as_array().unwrap().iter().find(|it| it["text"] == text).unwrap().clone()
    }
}

#[test]
fn web_serves_every_file_of_the_page_and_no_other() {
    let web = Web::start(&[]);
    for entry in
        fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../ggp-web/page")).unwrap().map(Result::unwrap)
    {
        let (_, response) = web.get(&format!("/{}", entry.file_name().display()));
        assert!(response.ends_with(&fs::read_to_string(entry.path()).unwrap()), "{entry:?}");
        assert!(response.contains("\r\nContent-Security-Policy: default-src 'none'; script-src 'self';"));
    }
    assert_eq!(["/", "/../Cargo.toml", "/api/v1/site"].map(|path| web.get(path).0), [200, 404, 404]);
    web.refuses("file/read", json!({ "path": "Cargo.toml", "revision": "" }), 403, "not started with");
    web.refuses("results/report", json!({ "results": 0 }), 403, "not started with");
}

#[test]
fn web_refuses_other_sites_and_bad_requests() {
    let web = Web::start(&[]);
    let (host, request) = (&web.host, web.request("site", &json!({})));
    for (old, new, status) in [
        ("127.0.0.1", "localhost", 200),
        ("127.0.0.1", "game.example", 403),
        (&format!("Host: {host}\r\n"), "", 403),
        (&format!("http://{host}"), "http://127.0.0.1:1", 403),
        (&format!("http://{host}"), "null", 403),
        ("application/json", "text/plain", 400),
        ("POST", "OPTIONS", 400),
        ("Length: 2", "Length: 5000000", 413),
        ("v1", "v2", 404),
    ] {
        assert_eq!(web.exchange(&request.replace(old, new)).0, status, "{new}");
    }
    web.refuses("rules/check", json!({ "name": 1 }), 400, "expected a string");
    web.refuses("play/position", json!({ "sheet": "other", "line": [] }), 410, "not loaded");
}

#[test]
fn web_does_not_start_without_its_files_or_its_port() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    ggp(&["web", "--port", &port], "").assert_fails(1, &format!("cannot listen on 127.0.0.1:{port}"));
    ggp(&["web", "--port", &port, "missing/new.kif"], "").assert_fails(1, "cannot read missing/new.kif");
    ggp(&["web", "--port", &port, "missing.sqlite"], "").assert_fails(1, "cannot read missing.sqlite");
    ggp(&["web", "--port", &port, "--results", "missing.sqlite"], "").assert_fails(1, "missing.sqlite");
}

#[test]
fn web_saves_only_its_file_and_only_over_what_the_page_saw() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("game.kif");
    fs::write(&file, "(role a\r\n").unwrap();
    let web = Web::start(&[file.to_str().unwrap()]);
    let path = &web.ask("site", json!({}))["file"]["path"];
    let read = web.ask("file/read", json!({ "path": path, "revision": "" }));
    assert_eq!(read["text"], "(role a\n");

    let save = json!({ "path": path, "revision": read["revision"], "text": "(role b)\n" });
    let saved = web.ask("file/save", save.clone());
    web.refuses("file/save", save, 409, "game.kif has changed on disk");
    let elsewhere = json!({ "path": folder.path().join("other.kif"), "revision": saved["revision"], "text": "" });
    web.refuses("file/save", elsewhere, 403, "another file");
    assert_eq!(fs::read_to_string(&file).unwrap(), "(role b)\r\n");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);

    fs::write(&file, b"; caf\xe9").unwrap();
    let read = web.ask("file/read", json!({ "path": path, "revision": "" }));
    web.refuses(
        "file/save",
        json!({ "path": path, "revision": read["revision"], "text": "" }),
        422,
        "save it as UTF-8",
    );
}

#[test]
fn web_saves_in_the_form_that_the_file_has() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("game.kif");
    fs::write(&file, "").unwrap();
    #[cfg(unix)]
    fs::set_permissions(&file, std::os::unix::fs::PermissionsExt::from_mode(0o750)).unwrap();
    let permissions = fs::metadata(&file).unwrap().permissions();
    let web = Web::start(&[file.to_str().unwrap()]);
    let path = &web.ask("site", json!({}))["file"]["path"];
    let wide = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    for (old, text, new) in [
        ("a\rb\r".into(), "a\nnew\nb\n", "a\rnew\rb\r".into()),
        ("a\r\nb\nc\r\nd".into(), "new\na\nb\nc\nd\ne", "new\r\na\r\nb\nc\r\nd\r\ne".into()),
        ("a\rb\nc\n".into(), "a\n\nb\nc\n", "a\r\rb\nc\n".into()),
        ("\u{feff}a\n".into(), "a\nb\n", "\u{feff}a\nb\n".into()),
        (wide("\u{feff}é\r\n"), "é\nb\n", wide("\u{feff}é\r\nb\r\n")),
    ] {
        fs::write(&file, old).unwrap();
        let read = || web.ask("file/read", json!({ "path": path, "revision": "" }));
        web.ask("file/save", json!({ "path": path, "revision": read()["revision"], "text": text }));
        assert_eq!((fs::read(&file).unwrap(), &read()["text"]), (new, &json!(text)));
    }
    assert_eq!(fs::metadata(&file).unwrap().permissions(), permissions);
}

#[test]
fn web_starts_a_new_sheet_but_does_not_save_over_one_that_appears() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("new.kif");
    let web = Web::start(&[file.to_str().unwrap()]);
    let path = &web.ask("site", json!({}))["file"]["path"];
    let read = web.ask("file/read", json!({ "path": path, "revision": "" }));
    assert_eq!(web.ask("rules/check", json!({ "name": "new.kif", "text": read["text"] }))["diagnostics"], json!([]));
    assert!(!file.exists());
    fs::write(&file, "; theirs").unwrap();
    web.refuses("file/save", json!({ "path": path, "revision": read["revision"], "text": "" }), 409, "has changed");
}

#[test]
fn web_tells_waiting_from_a_forced_move() {
    let web = Web::start(&[]);
    for game in ["reversi", "checkers", "pig", "kuhn-poker"] {
        assert_eq!(web.load(game)["waiting_moves"], json!(["noop"]), "{game}");
    }
    assert_eq!(web.load("prisoners-dilemma")["waiting_moves"], json!([]));
    let step = |patient| {
        let (sheet, players) = (&web.load("pig")["sheet"], json!([null, null, null]));
        web.ask(
            "play/step",
            json!({ "sheet": sheet, "line": [], "players": players, "seconds": 1, "patient": patient }),
        )
    };
    assert_eq!([&step(false)["joint"][0], &step(true)["waiting"]], [&json!("roll"), &json!(0)]);
}

#[test]
fn web_trains_only_what_can_be_trained() {
    let web = Web::start(&[]);
    let order = |game, seconds| json!({ "sheet": web.load(game)["sheet"], "seconds": seconds });
    web.refuses("train/start", order("kuhn-poker", 1), 422, "has `sees`");
    web.refuses("train/start", order("nim", 4000), 400, "up to 3600s");
    web.refuses("train/file", order("nim", 1), 422, "trained no network");
    web.ask("train/start", order("nim", 3600));
    web.refuses("train/start", order("nim", 1), 409, "training already");
}

#[test]
fn web_places_each_fault_of_a_sheet() {
    let web = Web::start(&[]);
    let sheet = json!({ "name": "a:1.kif", "text": "(role a) (next b) terminal\n(legal a ?x)\n\n  (goal a ?y)" });
    let found = &web.ask("rules/check", sheet.clone())["diagnostics"];
    assert_eq!([&found[0]["place"], &found[1]["place"]], [&json!([2, 10]), &json!([4, 11])]);
    web.refuses("rules/load", sheet, 422, "`?x` is never bound");

    let digits: String = (0..30).map(|digit| format!("(n {digit})")).collect();
    let text = format!(
        "(role a) (next b) (goal a 0) (<= terminal (true b)) {digits}
(<= (legal a (m ?a ?b ?c ?d ?e ?f)) (n ?a) (n ?b) (n ?c) (n ?d) (n ?e) (n ?f))"
    );
    let (status, reply) = Web::start(&[]).post("rules/load", &json!({ "name": "explosive", "text": text }));
    assert_eq!((status, &reply["error"]["place"]), (422, &json!([2, 1])), "{reply}");

    let doubling = "(role a) (init z) (legal a go) (goal a 0) (<= terminal (true never))
        (<= (next (pair ?t ?t)) (true ?t))";
    let game = &web.ask("rules/load", json!({ "name": "doubling", "text": doubling }))["sheet"];
    let fault = &web.ask("rules/explore", json!({ "sheet": game }))["faults"][0]["diagnostic"];
    assert_eq!([&fault["severity"], &fault["place"]], [&json!("error"), &json!([2, 9])]);
}

#[test]
fn web_turns_moves_into_clicks() {
    let web = Web::start(&[]);
    let drop = web.opening_move("connect-four", "(drop 2)");
    assert_eq!([&drop["places"], &drop["lands"]], [&json!([[1, 8, 15, 22, 29, 36]]), &json!([1])]);
    // The move names a tile, which is in the first column of the second row.
    assert_eq!(web.opening_move("eight-puzzle", "(slide 5)")["places"], json!([[3]]));
}

#[test]
fn web_agents_follow_the_line_within_the_limits() {
    let web = Web::start(&[]);
    let game = &web.load("tictactoe")["sheet"];
    let turn = |agent: &str, seconds: u32, marks: &[&str]| {
        let joint = |(step, mark)| {
            let mark = format!("(mark {mark})");
            if step % 2 == 0 { json!([mark, "noop"]) } else { json!(["noop", mark]) }
        };
        let line: Vec<_> = marks.iter().enumerate().map(joint).collect();
        json!({ "sheet": game, "line": line, "role": 0, "agent": agent, "seconds": seconds })
    };
    // The second line is a branch, which the agent of the first has not seen.
    for (marks, win) in [(["1 1", "2 1", "1 2", "2 2"], "(mark 1 3)"), (["3 1", "2 1", "3 2", "2 2"], "(mark 3 3)")] {
        let thought = web.ask("play/think", turn("uct:playouts=300", 30, &marks));
        assert_eq!([&thought["move"], &thought["candidates"][0]["move"]], [win; 2]);
    }
    web.refuses("play/think", turn("uct", 1, &["1 1", "1 1"]), 422, "move 2: `(mark 1 1)` is not a legal move for o");
    web.refuses("play/think", turn("puzzle", 1, &[]), 422, "declines");
    web.refuses("play/think", turn("uct", 31, &[]), 400, "up to 30s");
    web.refuses("play/think", turn("uct: threads =64", 1, &[]), 403, "`threads`");
    web.refuses("play/think", turn("uct:c=1,memory=9999", 1, &[]), 403, "`memory`");
    web.refuses("play/think", turn(&format!("http://{}", web.host), 1, &[]), 403, "remote player");
    for entry in ggp_agents::Registry::default().entries() {
        for file in entry.settings.iter().filter(|setting| setting.is_file()) {
            web.refuses("play/think", turn(&format!("{}:{}=x", entry.name, file.name), 1, &[]), 403, file.name);
        }
    }
}

#[test]
fn web_drops_work_that_the_page_gave_up_on() {
    let web = Web::start(&[]);
    let game = &web.load("connect-four")["sheet"];
    let turn = json!({ "sheet": game, "line": [], "role": 0, "agent": "uct", "seconds": 30 });
    // Left to run, these would hold every worker for longer than the next request may wait.
    for _ in 0..8 {
        web.send(&web.request("play/think", &turn));
    }
    assert_eq!(web.ask("play/position", json!({ "sheet": game, "line": [] }))["terminal"], false);
}

#[test]
fn web_shows_a_role_only_its_own_part_of_a_hidden_match() {
    let web = Web::start(&[]);
    let sheet = &web.load("kuhn-poker")["sheet"];
    let step = |line: &Value, first: Value| {
        let players = json!([first, { "agent": "legal" }, null]);
        web.ask("play/step", json!({ "sheet": sheet, "line": line, "players": players, "seconds": 30 }))
    };
    let dealt = json!([["noop", "noop", "(deal king jack)"]]);
    assert_eq!(step(&dealt, Value::Null), json!({ "waiting": 0, "joint": null, "thoughts": [] }));
    let checked = step(&dealt, json!({ "move": "check" }));
    assert_ne!(checked, step(&dealt, json!({ "move": "check" })));
    let bet = step(&json!([dealt[0], checked["joint"]]), Value::Null);
    assert!(bet["joint"].is_string() && bet["thoughts"] == json!([]), "{bet}");

    let request = |deal: &str, view: Value| {
        let line = json!([["noop", "noop", format!("(deal {deal})")], checked["joint"], bet["joint"]]);
        json!({ "sheet": sheet, "line": line, "view": view, "question": "terminal", "step": 0 })
    };
    for route in ["play/position", "play/history"] {
        let is_same = |other, view: Value| {
            web.ask(route, request("king jack", view.clone())) == web.ask(route, request(other, view))
        };
        assert!(is_same("king queen", json!(0)) && is_same("queen jack", json!(1)), "{route}");
        assert!(is_same("jack queen", json!("nothing")) && !is_same("king queen", json!("everything")), "{route}");
    }
    let own = &web.ask("play/history", request("king jack", json!(0)))["steps"];
    let dealing =
        json!({ "move": "noop", "forced": true, "lapsed": false, "percepts": ["(holds first king)"], "thought": null });
    assert_eq!([&own[0], &own[2][0]["percepts"]], [&json!([dealing, null, null]), &json!(["(did second bet)"])]);
    let whole = &web.ask("play/history", request("king jack", json!("everything")))["steps"];
    assert_eq!(whole[2][1]["thought"]["move"], "bet");

    web.refuses("play/why", request("king jack", json!(0)), 403, "everything in view");
    web.refuses("play/record", json!({ "sheet": sheet, "line": dealt, "view": 0, "agents": [] }), 403, "in view");
    web.refuses("play/position", request("king jack", json!(3)), 400, "no role number 3");
    web.refuses("play/position", request("king king", json!(0)), 422, "move 1: the rules allow no more play");
    web.refuses("play/position", request("king king", json!("everything")), 422, "not a legal move for random");
    let (status, lost) = web.post("play/history", &json!({ "sheet": sheet, "line": [dealt[0], "stale"] }));
    assert_eq!((status, &lost["step"]), (422, &json!(2)));
}

#[test]
fn web_draws_only_percepts_on_a_hidden_board() {
    let web = Web::start(&[]);
    let rules = ggp_games::find("tictactoe").unwrap().rules;
    let text = format!("{rules} (<= (sees ?p (cell ?x ?y ?p)) (does ?p (mark ?x ?y)))");
    let loaded = web.ask("rules/load", json!({ "name": "blind", "text": text }));
    assert_eq!(loaded["boards"][0]["perceived"], true);
    let line = json!([["(mark 2 2)", "noop"], ["noop", "(mark 1 1)"]]);
    let seen = web.ask("play/position", json!({ "sheet": loaded["sheet"], "line": line, "view": 1 }));
    let own = json!([{ "text": "(cell 1 1 o)", "at": { "board": 0, "cell": 0, "content": "o" } }]);
    assert_eq!([&seen["percepts"], &seen["facts"], &seen["legal"][0]], [&own, &Value::Null, &Value::Null]);
}

#[test]
fn web_draws_the_moves_of_chance() {
    let web = Web::start(&[]);
    let pig = web.load("pig");
    assert_eq!([&pig["chance"], &pig["has_percepts"]], [&json!(2), &json!(false)]);
    let request = |players| json!({ "sheet": pig["sheet"], "line": [["roll", "noop", "noop"]], "players": players, "seconds": 1 });
    let throw = |_| web.ask("play/step", request(json!([null, null, null])))["joint"][2].as_str().unwrap().to_owned();
    assert_eq!(BTreeSet::from_iter((0..50).map(throw)), (1..=6).map(|pips| format!("(throw {pips})")).collect());
    web.refuses("play/step", request(json!([null, null, { "move": "(throw 6)" }])), 400, "null for `random`");
    web.refuses("play/step", request(json!([])), 400, "a place for each role");
}

#[test]
fn web_asks_an_agent_the_same_whatever_is_hidden_from_it() {
    let advice = |deal: &str| {
        let web = Web::start(&[]);
        let (sheet, line) = (&web.load("liars-dice")["sheet"], json!([["noop", "noop", deal]]));
        let request = json!({ "sheet": sheet, "line": line, "role": 0, "agent": "random", "seconds": 30 });
        let thoughts = [(); 4].map(|()| web.ask("play/think", request.clone()));
        let (_, declined) =
            web.post("play/think", &json!({ "sheet": sheet, "line": line, "role": 1, "agent": "uct", "seconds": 30 }));
        assert_eq!(declined["role"], 1, "{declined}");
        thoughts
    };
    assert_eq!(advice("(throw 3 1)"), advice("(throw 3 6)"));
}

#[test]
fn web_names_an_invalid_score_at_the_end_of_a_match() {
    let web = Web::start(&[]);
    let loaded = web.ask("rules/load", json!({ "name": "take.kif", "text": crate::invalid_scores::RULES }));
    let after = |action| web.ask("play/position", json!({ "sheet": loaded["sheet"], "line": [[action]] }));
    assert_eq!(after("(take small)")["invalid_score"], json!(null));
    let end = after("(take big)");
    assert_eq!(end["goals"], json!([[100]]));
    assert!(end["invalid_score"].as_str().unwrap().contains("take.kif:3:1 gives `p` the score `150`"), "{end}");
}
