//! Each sheet under `cases/` is a test, and the snapshot beside it is what its author reads.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use ggp_core::{Engine, Position, Role};

use super::limits;
use crate::{ErrorKind, Sheet};

const GAME: &str = "; Règles
(role ann)
(init (lamp off))
(<= (legal ?p press) (role ?p) (not (true (lamp on))))
(<= (next (lamp on)) (does ann press))
(<= terminal (true (lamp on)))
(goal ann 100)
";

fn snapshot_cases(folder: &str, messages: impl Fn(Result<Sheet, crate::Error>) -> String) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/front/cases").join(folder);
    let paths = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
    for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "kif")) {
        let case = path.file_stem().unwrap().to_str().unwrap();
        let text = messages(Sheet::from_bytes(&format!("{case}.kif"), &fs::read(&path).unwrap()));
        insta::with_settings!({ snapshot_path => &folder, prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(case, text);
        });
    }
}

#[test]
fn faulty_sheets_are_refused() {
    snapshot_cases("faulty", |result| result.unwrap_err().to_string());
}

#[test]
fn doubtful_sheets_get_warnings() {
    snapshot_cases("doubtful", |sheet| {
        sheet.unwrap().warnings().iter().map(|warning| format!("{warning}\n\n")).collect()
    });
}

fn printed(text: &str) -> String {
    Sheet::parse("test.kif", text).unwrap().to_string()
}

/// The checked rules that `extra` adds to [`GAME`], sorted.
fn added(extra: &str) -> Vec<String> {
    let (before, after) = (printed(GAME), printed(&format!("{GAME}{extra}")));
    let mut lines: Vec<_> =
        after.lines().filter(|line| !before.lines().any(|old| old == *line)).map(String::from).collect();
    lines.sort();
    lines
}

fn refusal(text: &str) -> String {
    let error = Sheet::parse("test.kif", text).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Fault);
    assert!(error.to_string().len() < 10_000);
    error.to_string()
}

#[test]
fn sees_gives_percepts_only_where_it_can_be_meant_to() {
    for (extra, has_percepts, warning) in [
        ("(sees ann flash)", true, ""),
        ("(eye ann) (<= (watcher ?p) (eye ?p)) (<= (sees ?p flash) (watcher ?p))", true, ""),
        ("(<= (next (saw ?p)) (does ?p press)) (<= (sees ?p flash) (true (saw ?p)))", true, ""),
        ("(sees ann flash) (<= (sees ann (again ?x)) (sees ann ?x) (light ?x)) (light flash)", true, ""),
        ("(seed ann 1) (sets 1 2) (<= (seen ?x) (true (lamp ?x)))", false, ""),
        ("(see ann 1) (<= terminal (see ann ?x) (true (lamp on)))", false, ""),
        ("(sees ann) (<= terminal (sees ann) (true (lamp on)))", false, ""),
        ("(sees a1 b2) (<= (lit ?x) (sees ?x b2)) (<= (legal ann (go ?x)) (lit ?x))", false, ""),
        ("(sees ann b2) (<= (lit ?x) (sees ann ?x)) (<= (legal ann (go ?x)) (lit ?x))", false, "play reads it here"),
        ("(<= (sees ?playr flash) (does ?player press))", true, "every role is shown this percept"),
        ("(sees ann flash) (sees nan flash)", true, "never a role"),
        ("(sees ann flash) (see nan bang)", true, "did you mean `sees`?"),
    ] {
        let sheet = Sheet::parse("test.kif", &format!("{GAME}{extra}")).unwrap();
        let warnings: String = sheet.warnings().iter().map(ToString::to_string).collect();
        assert!(warnings.contains(warning) && warnings.is_empty() == warning.is_empty(), "{extra}\n{warnings}");
        assert_eq!(sheet.warnings().iter().any(|it| it.is_about_percepts()), !warning.is_empty(), "{extra}");
        for engine in [Engine::Tape, Engine::Interpreter] {
            let position = Position::new(sheet.load(Some(engine)).unwrap());
            assert_eq!(position.game().has_percepts(), has_percepts, "{extra}");
            assert_eq!(position.legal(Role::new(0)).len(), 1 + extra.matches("(legal").count(), "{extra}");
        }
    }
}

#[test]
fn a_move_or_a_goal_for_no_role_gets_a_warning() {
    for (extra, help) in [("(goal nan 5)", "did you mean `ann`?"), ("(legal random roll)", "`(role random)`")] {
        let sheet = Sheet::parse("test.kif", &format!("{GAME}{extra}")).unwrap();
        assert!(matches!(sheet.warnings(), [warning] if warning.to_string().contains(help)), "{:?}", sheet.warnings());
    }
}

#[test]
fn a_sees_that_gives_no_percept_is_an_error_in_a_game_of_chance() {
    for (extra, label) in [("(sees nan flash)", "never a role"), ("(sees ann flash twice)", "it has 3 arguments")] {
        let rules = format!("{GAME} (role random) (legal random roll) {extra}");
        let error = Sheet::parse("test.kif", &rules).err().unwrap().to_string();
        assert!(error.contains(label), "{error}");
    }
}

#[test]
fn a_slip_for_sees_is_an_error_with_or_without_chance() {
    for extra in [
        "(see ann flash)",
        "(sees ann flash) (see ann bang)",
        "(<= (seen ?p flash) (does ?p press))",
        "(<= (seed ?p flash) (does ?p press))",
        "(<= (sess ann flash twice) (true (lamp on)))",
        "(<= (perceives ann flash) (true (lamp on)))",
        "(see ann flash) (<= (see ann bang) (see ann flash))",
        "(sees ann flash twice)",
        "(sees flash)",
        "(sees flash ann)",
        "(near a1 b2) (<= (sees ?x ?y) (near ?x ?y))",
    ] {
        for chance in ["", "(role random) (legal random roll)"] {
            assert!(refusal(&format!("{GAME} {chance} {extra}")).contains("`sees`"), "{extra}");
        }
    }
}

#[test]
fn chance_without_sees_gets_a_warning_that_either_help_removes() {
    let rules = format!("{GAME} (role random) (legal random roll)");
    let sheet = Sheet::parse("test.kif", &rules).unwrap();
    let [warning] = sheet.warnings() else { panic!("{:?}", sheet.warnings()) };
    let text = warning.to_string();
    let helps: Vec<_> = text.lines().filter_map(|line| line.split_once("add `")?.1.strip_suffix('`')).collect();
    assert_eq!(helps.len(), 2, "{text}");
    for (help, has_percepts) in helps.iter().zip([false, true]) {
        let mended = Sheet::parse("test.kif", &format!("{rules} {help}")).unwrap();
        assert!(mended.warnings().is_empty(), "{:?}", mended.warnings());
        for engine in [Engine::Tape, Engine::Interpreter] {
            assert_eq!(mended.load(Some(engine)).unwrap().has_percepts(), has_percepts, "{help}");
        }
    }
    assert_eq!(printed(&format!("{rules} {}", helps[0])), printed(&rules));
}

#[test]
fn a_rule_that_shows_less_than_every_move_gives_percepts() {
    for rule in [
        "(<= (sees ?r (does ?r ?m)) (role ?r) (does ?r ?m))",
        "(<= (sees ann (does ?p ?m)) (role ann) (does ?p ?m))",
        "(<= (sees ?r (does ?p ?m)) (role ?r) (does ?p ?m) (distinct ?p random))",
        "(<= (sees ?r (does ?p ?m)) (role ?r) (legal ?p ?m))",
        "(<= (sees ?r (does ?p ?m)) (role ?r) (does ?p ?m)) (sees ann flash)",
    ] {
        let sheet = Sheet::parse("test.kif", &format!("{GAME} (role random) (legal random roll) {rule}")).unwrap();
        assert!(sheet.rules().has_percepts(), "{rule}");
    }
}

#[test]
fn knows_is_refused_unless_the_sheet_defines_it() {
    for condition in ["(knows ann lit)", "(not (knows lit))"] {
        assert!(refusal(&format!("{GAME}(<= terminal {condition})")).contains("GDL-III"));
    }
    assert_eq!(added("(knows ann lit) (<= terminal (knows ann lit))").len(), 2);
    assert!(added("(<= unused (knows ann lit))").is_empty());
}

#[test]
fn a_sentence_in_the_other_syntax_is_refused_at_its_line() {
    for pasted in ["terminal :- over.", "terminal:-over", "legal(P,go) :- role(P)", "succ(1, 2)", "(over :- lit)"] {
        let error = refusal(&format!("{GAME}{pasted}"));
        assert!(error.contains("this is infix syntax") && error.contains("test.kif:8:"), "{error}");
    }
    assert!(added("For two player(s) only").is_empty());
    for pasted in ["(<= terminal (true over))", "(goal ann 100)"] {
        for before in ["terminal :- true(over)", "terminal :- over"] {
            let error = refusal(&format!("role(ann)\n{before}\n{pasted}"));
            assert!(error.contains("this is prefix syntax") && error.contains("test.kif:3:"), "{error}");
        }
    }
}

#[test]
fn unicode_and_every_line_end_give_the_same_text() {
    let marked = format!("\u{feff}{GAME}");
    let mut files = vec![marked.clone().into_bytes()];
    files.extend(["\r\n", "\r"].map(|line_end| GAME.replace('\n', line_end).into_bytes()));
    files.push(marked.encode_utf16().flat_map(u16::to_le_bytes).collect());
    files.push(marked.encode_utf16().flat_map(u16::to_be_bytes).collect());
    for bytes in files {
        assert_eq!(Sheet::from_bytes("test.kif", &bytes).unwrap().text(), GAME);
    }
}

#[test]
fn other_encodings_may_be_in_comments_and_otherwise_get_told_how_to_save() {
    let rules = "(role solo) (legal solo wait) terminal (goal solo 100)";
    assert!(Sheet::from_bytes("test.kif", &[b"; caf\xe9\n", rules.as_bytes()].concat()).is_ok());
    let commented = format!("; A game\n{rules}");
    let mut files = vec![[rules.as_bytes(), b" (init caf\xe9)"].concat()];
    for text in [rules, &commented, &commented.replace('\n', "\r\n"), &format!("\u{feff}{commented}")] {
        files.push(text.chars().map(u32::from).flat_map(u32::to_le_bytes).collect());
        files.push(text.chars().map(u32::from).flat_map(u32::to_be_bytes).collect());
        files.push(text.trim_start_matches('\u{feff}').encode_utf16().flat_map(u16::to_le_bytes).collect());
        files.push(text.trim_start_matches('\u{feff}').encode_utf16().flat_map(u16::to_be_bytes).collect());
    }
    for bytes in files {
        let error = Sheet::from_bytes("test.kif", &bytes).unwrap_err().to_string();
        assert!(error.contains("test.kif:") && error.contains("in the encoding UTF-8"), "{error}");
    }
}

#[test]
fn every_spelling_gives_the_same_rules() {
    let infix = "% A lamp.
        role(ann). init(lamp(off))
        legal(P, press) :- role(P), ~true(lamp(on)).
        next(lamp(on)) :- ~~(does(ann,press))  terminal() :- true (lamp(on))
        goal(ann,100)";
    for spelling in [
        GAME.to_uppercase(),
        GAME.replace(' ', "\u{a0}"),
        GAME.replace(" (", "("),
        GAME.repeat(2),
        format!("({GAME})"),
        format!("#| (role (ghost |#{GAME}; no line end )"),
        format!("% A lamp.\n{GAME}"),
        format!("; A lamp,\n\n% with (two\n;; kinds\n% of comment.\n{GAME}"),
        format!("{GAME}\u{1a}"),
        format!("{GAME}(base lamp off) (<= (input ?p press) (role ?p))"),
        GAME.replace("terminal", "(terminal)").replace("ann press", "ann (press)"),
        GAME.replace("(goal ann 100)", "(<= (goal ann 100))"),
        GAME.replace("(role ?p) ", ""),
        GAME.replace("(does ann press)", "(and (or (not (not (does ann press)))) (and))"),
        GAME.replace("(<= terminal (true (lamp on)))", "(=> (true (lamp on)) terminal)"),
        infix.to_owned(),
    ] {
        assert_eq!(printed(&spelling), printed(GAME), "{spelling}");
    }
}

#[test]
fn infix_variables_keep_their_case_and_underscores_differ() {
    let rules = printed("role(a) terminal :- true(f(Ab,AB,_,_,1.5)) & (true(x) | ~true(y))");
    assert!(rules.contains("(<= terminal (true (f ?ab ?ab1 ?_ ?_3 1.5)) (true x))"), "{rules}");
    assert!(rules.contains("(<= terminal (true (f ?ab ?ab1 ?_ ?_3 1.5)) (not (true y)))"), "{rules}");
}

#[test]
fn negation_reaches_the_atoms() {
    assert_eq!(
        added("(<= (next ?x) (true ?x) (not (or (true a) (and (true b) (distinct ?x c)))))"),
        [
            "(<= (next ?x) (true ?x) (not (true a)) (not (distinct ?x c)))",
            "(<= (next ?x) (true ?x) (not (true a)) (not (true b)))"
        ]
    );
    assert!(added("(<= (next a) (or))").is_empty());
}

#[test]
fn a_sheet_may_define_and() {
    assert_eq!(added("(and 1 1 1) (<= (next ?z) (and 1 1 ?z))"), ["(<= (next ?z) (and 1 1 ?z))", "(and 1 1 1)"]);
}

#[test]
fn many_ors_add_up_instead_of_multiplying() {
    let ors: String = (0..200).map(|n| format!("(or (true (a {n} ?x)) (distinct ?x {n}))")).collect();
    assert!(added(&format!("(<= (next ?x) (or (true (b ?x)) (true (c ?x))) {ors})")).len() < 600);
}

#[test]
fn strata_follow_rules_and_not_relations() {
    let rules = printed(&format!("{GAME}(<= (goal ann 0) (not (goal ann 50))) (<= (goal ann 50) (true a))"));
    assert!(rules.find("(<= (goal ann 50)").unwrap() < rules.find("(<= (goal ann 0)").unwrap());
    assert!(!rules.contains("recursive"));
    // Repeated variables count: `(p ?x ?x)` cannot be `(p a b)`.
    added("(<= (p a b) (true ?x) (not (p ?x ?x))) (<= terminal (p a b))");
    assert!(
        refusal(&format!("{GAME}(<= (p a (f a)) (true ?x) (not (p ?x (f ?x)))) (<= terminal (p a ?y))"))
            .contains("negation")
    );
}

#[test]
fn bounded_recursion_may_build_terms() {
    let rules = "(tick 0 1) (tower floor 0) (<= terminal (tower ?t 1))
        (<= (tower (on ?t) ?n) (tower ?t ?m) (tick ?m ?n))";
    let unwrapped_again = "(odd 1) (<= (boxed (box ?x)) (odd ?x)) (<= (odd ?x) (boxed (box ?x))) (<= terminal (odd 2))";
    for rules in [rules, unwrapped_again] {
        assert!(added(rules).contains(&"; recursive:".to_owned()));
    }
}

#[test]
fn nesting_up_to_the_limit_fits_a_default_thread() {
    let nested = |open: &str, core: &str, levels: usize| format!("{}{core}{}", open.repeat(levels), ")".repeat(levels));
    let sheets = move |levels: usize| {
        [
            format!("{GAME}{}", nested("(init ", "0", levels)),
            format!("{GAME}(<= terminal {})", nested("(or (role a) ", "x", levels - 2).replace("x", "(role b)")),
            format!("role(a) terminal {}", nested("init(", "0", levels)),
            format!("role(a) terminal :- {}", nested("~(a & b | c & ", "d", levels)),
        ]
    };
    let check = move || {
        sheets(limits::NESTING).iter().for_each(|sheet| assert!(printed(sheet).contains("terminal")));
        sheets(limits::NESTING + 1).iter().for_each(|sheet| assert!(refusal(sheet).contains("limit of 256 levels")));
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(check).unwrap().join().unwrap();
}

#[test]
fn each_limit_is_named() {
    let numbered = |count: usize, item: fn(usize) -> String| (0..count).map(item).collect::<String>();
    let conditions = numbered(limits::CONDITIONS + 1, |n| format!("(true {n})"));
    let variables = numbered(limits::VARIABLES + 1, |n| format!(" ?x{n}"));
    let entangled = numbered(40, |n| format!("(or (true (f ?x{n})) (true a)) (or (true (g ?x{n})) (true b))"));
    for (text, limit) in [
        (" ".repeat(limits::BYTES + 1), "limit of 16 MiB"),
        ("a ".repeat(limits::WORDS + 1), "limit of 2000000"),
        ("a".repeat(limits::WORD_LENGTH + 1), "limit of 1024 bytes"),
        (format!("{GAME}(<= terminal {conditions})"), "limit of 1024"),
        (format!("{GAME}(<= terminal (true (f{variables})))"), "limit of 256"),
        (GAME.to_owned() + &numbered(limits::ROLES, |n| format!("(role {n})")), "more roles than the limit of 1024"),
        (format!("{GAME}(<= terminal {entangled})"), "limit of 4000000"),
    ] {
        assert!(refusal(&text).contains(limit), "{limit}");
    }
}

#[test]
fn long_chains_and_large_tables_stay_within_the_limits() {
    let mut text = format!("{GAME}(<= terminal (p 0 0))");
    for n in 0..20_000 {
        writeln!(text, "(t {n} {n}) (<= (p {n} ?x) (t ?x {n}) (t ?y ?z) (not (p {} ?x)))", n + 1).unwrap();
    }
    assert_eq!(Sheet::parse("test.kif", &text).unwrap().rules().strata.len(), 40_007);
}

#[test]
fn errors_and_warnings_give_their_first_place() {
    let place = |location: crate::Location| (location.file, location.line, location.column);
    let error = Sheet::parse("a.kif", &format!("{GAME}(é) (legal ann ?x)\n(legal ann ?y)")).unwrap_err();
    assert_eq!(error.location().map(place), Some(("a.kif".into(), 8, 16)));
    let sheet = Sheet::parse("b.kif", &format!("{GAME}(<= terminal what)")).unwrap();
    assert_eq!(sheet.warnings()[0].location().map(place), Some(("b.kif".into(), 8, 14)));
    assert_eq!(Sheet::parse("c.kif", "").unwrap_err().location(), None);
}

#[test]
fn messages_stay_short_and_keep_the_true_column() {
    let line = format!("{} (legal ann ?x) {}", "(é 1)".repeat(10_000), "(é 2)".repeat(10_000));
    assert!(refusal(&format!("{GAME}{line}")).contains("test.kif:8:50013"));
    assert!(refusal(&format!("{GAME}(legal ann ?{})", "x".repeat(1_000))).contains("is never bound"));
    assert!(refusal(&"(true 1)\n".repeat(1_000)).ends_with("more faults than are shown here"));
    assert!(refusal("(role a)\n\u{1}").contains("not text in UTF-8"));
}
