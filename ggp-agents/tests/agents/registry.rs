//! What a user reads after a wrong name or option.

use ggp_agents::{Registry, Spec};

fn error(text: &str) -> String {
    text.parse::<Spec>().unwrap_err().to_string()
}

#[test]
fn errors_list_what_would_be_right() {
    assert!(error("utc").starts_with("there is no agent `utc` (did you mean `uct`?); the agents are default, random,"));
    assert!(error("").starts_with("there is no agent ``; the agents are"));
    assert_eq!(
        error("uct:thread=2"),
        "`uct` has no option `thread` (did you mean `threads`?); its options are c, memory, threads, playouts"
    );
    assert_eq!(error("random:c=1"), "`random` has no option `c`; it takes none");
    assert_eq!(error("uct:c=NaN"), "`uct:c=NaN`: `c` takes a number from 0 to 100");
    assert_eq!(error("mcts:final"), "`mcts:final=`: `final` takes one of visits, mean");
    assert_eq!(error("uct:c=1,c=2"), "the option `c` of `uct` is given twice");
}

#[test]
fn every_default_is_a_value_that_its_option_accepts() {
    let registry = Registry::default();
    for entry in registry.entries() {
        let pairs: Vec<_> =
            entry.settings.iter().map(|setting| format!("{}={}", setting.name, setting.default)).collect();
        let text = format!("{}:{}", entry.name, pairs.join(","));
        assert_eq!(registry.parse(&text).unwrap().to_string(), text);
    }
}

#[test]
fn an_agent_with_a_count_of_its_own_gains_nothing_by_pondering() {
    let game = crate::support::bundled("connect-four");
    for (spec, ponders) in [("mcts:reuse=true", true), ("mcts:reuse=true,playouts=20", false)] {
        let mut agent = crate::support::started(spec, &game, 0, 1);
        agent.ponder(&ggp_runtime::Limits::playouts(300));
        assert_eq!(agent.report().playouts > 0, ponders, "{spec}");
    }
}
