//! Which function answers which path.

use std::net::TcpStream;
use std::time::Duration;

use ggp_agents::{Entry, Registry};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::cancel::Cancel;
use crate::http::{Refusal, Reply, Request, Response, Status};
use crate::{Document, Opening, Site, agents, assets, changes, play, referee, results, rules, training};

const PREFIX: &str = "/api/v1/";
/// The longest that the rules may take over one request.
const PATIENCE: Duration = Duration::from_secs(15);

pub fn respond(site: &Site, request: Request, stream: &TcpStream) -> Result<Response, Refusal> {
    let missing = || Refusal::new(Status::NotFound, "there is nothing at this path");
    let (path, body) = match request {
        Request::Get { path } => return assets::find(&path).ok_or_else(missing),
        Request::Post { path, body } => (path, body),
    };
    let work = |time, job: &dyn Fn(&Cancel) -> Reply| site.workers.run(stream, time, job);
    let reply = match path.strip_prefix(PREFIX).ok_or_else(missing)? {
        "site" => Ok(describe(site)),
        "file/read" => document(site)?.read(&parse(&body)?),
        "file/save" => document(site)?.save(&parse(&body)?),
        "rules/check" => work(PATIENCE, &|_| Ok(rules::check(&parse(&body)?))),
        "rules/compare" => work(PATIENCE, &|_| Ok(changes::compare(&parse(&body)?))),
        "rules/load" => work(PATIENCE, &|cancel| rules::load(&site.games, &parse(&body)?, cancel)),
        "rules/explore" => work(PATIENCE, &|cancel| rules::explore(&site.games, &parse(&body)?, cancel)),
        "play/position" => work(PATIENCE, &|cancel| play::position(site, &parse(&body)?, cancel)),
        "play/history" => work(PATIENCE, &|cancel| play::history(site, &parse(&body)?, cancel)),
        "play/why" => work(PATIENCE, &|cancel| play::why(site, &parse(&body)?, cancel)),
        "play/record" => work(PATIENCE, &|cancel| play::record(site, &parse(&body)?, cancel)),
        "play/think" => work(PATIENCE + agents::LONGEST, &|cancel| referee::advise(site, &parse(&body)?, cancel)),
        "play/step" => {
            let step: referee::Step = parse(&body)?;
            work(PATIENCE + step.thinking_time(), &|cancel| referee::step(site, &step, cancel))
        }
        "agents/check" => agents::check(&parse(&body)?),
        "train/start" => work(PATIENCE, &|cancel| training::start(site, &parse(&body)?, cancel)),
        "train/status" => training::status(site, &parse(&body)?),
        "train/stop" => Ok(training::stop(site)),
        "train/file" => work(PATIENCE, &|_| training::file(site, &parse(&body)?)),
        "results/report" => results::report(&site.results, &parse(&body)?),
        "results/replay" => results::replay(&site.results, &parse(&body)?),
        _ => Err(missing()),
    };
    reply.map(|value| Response::json(&value))
}

fn parse<'a, T: Deserialize<'a>>(body: &'a [u8]) -> Result<T, Refusal> {
    serde_json::from_slice(body)
        .map_err(|error| Refusal::new(Status::BadRequest, format!("{:.300}", error.to_string())))
}

fn document(site: &Site) -> Result<&Document, Refusal> {
    match &site.opening {
        Opening::File(document) => Ok(document),
        _ => Err(Refusal::new(Status::Forbidden, "ggp web was not started with a rule sheet's file")),
    }
}

fn describe(site: &Site) -> Value {
    let game = |game: &ggp_games::Bundled| json!({ "name": game.name, "about": game.about, "text": game.rules });
    let agent = |entry: &Entry| {
        let open = entry.settings.iter().filter(|setting| agents::is_open(setting));
        let options: Vec<_> = open.map(|setting| format!("{}={}", setting.name, setting.default)).collect();
        json!({ "name": entry.name, "about": entry.about, "options": options, "takes_percepts": entry.takes_percepts() })
    };
    json!({
        "file": document(site).ok().map(|it| json!({ "name": it.name, "path": it.identity() })),
        "opening": if let Opening::Bundled(name) = site.opening { Some(name) } else { None },
        "token_prefix": site.hidden.prefix,
        "games": Vec::from_iter(ggp_games::ALL.iter().map(game)),
        "agents": Vec::from_iter(Registry::default().entries().iter().map(agent)),
        "results": Vec::from_iter(site.results.iter().map(|path| path.display().to_string())),
    })
}
