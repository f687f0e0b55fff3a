//! Any bytes are a request, a message and a reply, or get a short complaint. What is read prints, and reads back.
#![no_main]

use std::fmt::Display;

use ggp_arena::protocol::{
    Message, Reply, Request, Status, Step, read_request, read_response, write_request, write_response,
};

fn complain(error: impl Display) {
    let complaint = error.to_string();
    assert!(complaint.len() < 4_000, "{complaint}");
}

fn message(text: &str) {
    let Ok(message) = text.parse::<Message>().map_err(complain) else { return };
    let (printed, mut wire) = (message.to_string(), Vec::new());
    assert_eq!(printed.parse(), Ok(message));
    write_request(&mut wire, "localhost:9147", &printed).unwrap();
    assert_eq!(read_request(&wire[..]).unwrap(), Request::Message(printed));
}

fn reply(text: &str) {
    for message in [Message::Info, Message::Ping, Message::Play { id: "m".to_owned(), step: Step::Nil }] {
        let Ok(reply) = Reply::parse(&message, text).map_err(complain) else { continue };
        let mut wire = Vec::new();
        write_response(&mut wire, Status::Ok, &reply.to_string()).unwrap();
        assert_eq!(Reply::parse(&message, &read_response(&wire[..]).unwrap()), Ok(reply));
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(Request::Message(text)) = read_request(bytes).map_err(complain) {
        message(&text);
    }
    if let Ok(text) = read_response(bytes).map_err(complain) {
        reply(&text);
    }
    let text = String::from_utf8_lossy(bytes);
    message(&text);
    reply(&text);
});
