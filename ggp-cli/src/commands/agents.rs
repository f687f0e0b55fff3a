//! `ggp agents`: the agents and their options.

use std::io::{Write, stdout};

use ggp_agents::{Entry, Registry, Value};
use serde_json::{Map, json};

use crate::failure::Failure;
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    /// List only this agent
    name: Option<String>,
    /// Print the list as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let registry = Registry::default();
    let entries = match &args.name {
        Some(name) => std::slice::from_ref(registry.find(name).map_err(Failure::usage)?),
        None => registry.entries(),
    };
    if args.json {
        return Ok(output::json_line(&entries.iter().map(to_json).collect::<Vec<_>>())?);
    }
    let mut out = stdout().lock();
    for entry in entries {
        writeln!(out, "{}: {}", entry.name, entry.about)?;
        if entry.takes_percepts() {
            writeln!(out, "    It plays games of hidden information.")?;
        }
        let pairs: Vec<_> =
            entry.settings.iter().map(|setting| format!("{}={}", setting.name, setting.default)).collect();
        let width = pairs.iter().map(String::len).max().unwrap_or(0);
        for (setting, pair) in entry.settings.iter().zip(pairs) {
            write!(out, "    {pair:width$}  {}", setting.about)?;
            if matches!(setting.default, Value::Word(_)) {
                write!(out, ": {}", setting.accepts())?;
            }
            writeln!(out)?;
        }
        writeln!(out)?;
    }
    writeln!(out, "Options follow the name, as in `mcts:selection=rave,c=0.2`.")?;
    Ok(())
}

fn to_json(entry: &Entry) -> serde_json::Value {
    let default = |value| match value {
        Value::Number(number) => json!(number),
        Value::Count(count) => json!(count),
        Value::Flag(flag) => json!(flag),
        Value::NoFile => json!(null),
        word => json!(word.to_string()),
    };
    let options: Map<_, _> =
        entry.settings.iter().map(|setting| (setting.name.into(), default(setting.default))).collect();
    json!({
        "name": entry.name,
        "about": entry.about,
        "options": options,
        "takes_percepts": entry.takes_percepts(),
        "trainable": entry.is_trainable(),
    })
}
