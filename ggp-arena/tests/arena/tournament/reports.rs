//! Reports, from a file that version 1 wrote.

use ggp_arena::tournament::{Format, Report, Results, Sprt};
use serde_json::Value;

use super::Folder;

const ODD_NAME: &str = r#"=a|"b",*"#;

/// Four matches, in which the agent with the odd name scores 100, and `random` scores 0, 0, 0 and 50.
fn sample() -> Folder {
    let folder = Folder::new();
    folder.database().execute_batch(include_str!("version-1.sql")).unwrap();
    folder
}

fn report(test: Option<&Sprt>) -> Report {
    Results::open(sample().results_path()).unwrap().report(test).unwrap()
}

#[test]
fn the_statistics_are_those_worked_out_by_hand() {
    let report = report(None);
    let random = &report.agents[1];
    assert_eq!((&*random.agent, random.wins, random.draws, random.losses, random.mean_goal), ("random", 0, 0, 4, 12.5));
    // The standard deviation is 25, and Student's t with three degrees of freedom 3.182.
    assert!((random.ci95 - 3.182 * 25.0 / 2.0).abs() < 0.01);
    // At x = 1.2866 logits, 4 (1 - σ(2x)) = σ(x) - ½.
    assert!((random.elo.unwrap() + 1.2866 * 173.72).abs() < 0.1);
    // A lead of 20 Elo is a score of 0.52875.
    let evidence = report.sprt.unwrap();
    assert_eq!(evidence.pairs, [2, 0, 0, 0, 0]);
    assert!((evidence.llr - 2.0 * (0.47125_f64 / 0.5).ln()).abs() < 1e-4);
}

#[test]
fn a_test_can_be_turned_round_afterwards() {
    let mut test = Sprt::default();
    test.agents = [ODD_NAME, "random"].map(str::to_owned);
    assert_eq!(report(Some(&test)).sprt.unwrap().pairs, [0, 0, 0, 0, 2]);
}

#[test]
fn names_stay_text_in_every_format() {
    let report = report(None);
    for (format, part) in [
        (Format::Table, "\ncoins  100.0 ±60.2 (4/0/0)  12.5 ±39.8 (0/0/4)\n"),
        (Format::Table, "In torn: not played: error: this `(` is never closed --> torn.kif:1:1\n"),
        (Format::Markdown, r#"| =a\|"b",\* | +223 ±288 | 100.0 ±60.2 |"#),
        (Format::Csv, r#",random,"'=a|""b"",*",4,0,0,4,12.500,39.775,,,0,0,0,-0.118,"#),
        (Format::Html, r#"<th scope="row">=a|&quot;b&quot;,*</th><td>+223 ±288</td>"#),
        (Format::Json, r#"{"game":"coins","agent":"=a|\"b\",*","opponent":null,"matches":4,"wins":4,"#),
    ] {
        assert!(report.render(format).contains(part), "{}", report.render(format));
    }
}

#[test]
fn the_page_draws_intervals_and_shows_markup_as_text() {
    let folder = sample();
    folder.database().execute_batch("UPDATE games SET name = '<script>&' WHERE name = 'torn'").unwrap();
    let report = Results::open(folder.results_path()).unwrap().report(None).unwrap();
    let page = report.render(Format::Html);
    assert!(page.contains(&report.html_fragment()) && page.contains(Report::CSS));
    assert!(page.contains("In &lt;script&gt;&amp;: not played") && !page.contains("<script"));
    // 12.5 ± 39.8, cut off at 0.
    assert!(page.contains(r#"x1="0.0%" x2="52.3%" y1="50%" y2="50%"/><circle cx="12.5%""#), "{page}");
}

#[test]
fn a_reader_lists_and_replays_matches_while_another_writes() {
    let folder = sample();
    let results = Results::open_read_only(folder.results_path()).unwrap();
    let numbers = |game, skip| Vec::from_iter(results.matches(game, skip, 2).unwrap().iter().map(|it| it.number));
    assert_eq!([numbers(None, 1), numbers(Some("coins"), 3), numbers(Some("torn"), 0)], [&[1, 2][..], &[3], &[]]);

    let replay = results.replay("c7b1163f8977526a").unwrap().unwrap();
    let seats = Vec::from_iter(replay.listing.seats.iter().map(|seat| (&*seat.role, &*seat.agent, seat.goal)));
    assert_eq!(seats, [("a", ODD_NAME, 100), ("b", "random", 50)]);
    assert_eq!(replay.moves, [["(bid 100)", "(bid 50)"]]);
    assert!(replay.rules.starts_with("(role a) (role b)"));

    let writer = folder.database();
    writer.execute_batch("BEGIN IMMEDIATE; DELETE FROM matches WHERE number = 3").unwrap();
    assert_eq!(results.replay("c7b1163f8977526a").unwrap(), Some(replay));
    writer.execute_batch("COMMIT").unwrap();
    assert_eq!(results.replay("c7b1163f8977526a").unwrap(), None);
}

#[test]
fn a_run_goes_on_from_version_1() {
    let folder = sample();
    folder.write("coins.kif", &folder.query("SELECT rules FROM games WHERE name = 'coins'")[0]);
    let agents = format!("agents = ['random', {{ name = '{ODD_NAME}', from = 'uct' }}]");
    let report = folder.run(&format!("games = ['coins.kif']\n{agents}\nmatches = 6\nplayouts = 50\nseed = 2")).unwrap();
    assert_eq!((report.played, report.planned), (6, 6));
}

#[test]
fn late_agents_and_mixed_versions_are_problems() {
    assert_eq!(report(None).problems.len(), 1, "only the torn sheet");
    let folder = sample();
    let changes = "UPDATE seats SET late = 2 WHERE goal = 0; UPDATE matches SET version = '0.2.0' WHERE number = 3";
    folder.database().execute_batch(changes).unwrap();
    let text = Results::open(folder.results_path()).unwrap().report(None).unwrap().render(Format::Table);
    let problems = "Problems:

  Across all 4 matches: versions of ggp are mixed, and their agents may differ: 0.1.0, 0.2.0
  In 3 matches of coins: `random` was late\n";
    assert!(text.contains(problems), "{text}");
}

#[test]
fn the_json_of_version_1_keeps_its_fields() {
    /// Whether `new` has all that `old` has.
    fn keeps(new: &Value, old: &Value) -> bool {
        match (new, old) {
            (Value::Object(new), Value::Object(old)) => {
                old.iter().all(|(key, old)| new.get(key).is_some_and(|new| keeps(new, old)))
            }
            (Value::Array(new), Value::Array(old)) => {
                new.len() == old.len() && new.iter().zip(old).all(|(new, old)| keeps(new, old))
            }
            _ => new.as_f64().zip(old.as_f64()).map_or(new == old, |(new, old)| (new - old).abs() < 0.01),
        }
    }
    let text = report(None).render(Format::Json);
    let [new, old] = [&text, include_str!("report-1.json")].map(|text| serde_json::from_str::<Value>(text).unwrap());
    assert!(old["version"] == 1 && keeps(&new, &old), "{text}");
}
