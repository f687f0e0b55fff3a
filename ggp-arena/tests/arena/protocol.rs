//! Messages, replies and HTTP, as other programs spell them.

use std::io::{self, Read, Write};
use std::net::TcpListener;
use std::thread;
use std::time::{Duration, Instant};

use ggp_arena::protocol::{
    Address, HttpError, Message, ParseError, Reply, Request, SendError, Status, Term, limits, read_request,
    read_response, send, write_request, write_response,
};

fn terms(texts: &[&str]) -> Vec<Term> {
    texts.iter().map(|text| text.parse().unwrap()).collect()
}

/// A peer that has sent everything, and now waits for an answer without closing.
struct Waiting;

impl Read for Waiting {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::ErrorKind::TimedOut.into())
    }
}

fn request(text: &str) -> Result<Request, HttpError> {
    read_request(text.as_bytes().chain(Waiting))
}

#[test]
fn a_start_keeps_its_spelling_and_loses_its_comments() {
    let text = "( start Cup.7 Red(( role Red ) ; not ) this\r(<=(p ?X)(q ?X))) 30 0.25 extra)\r\n";
    let expected = Message::Start {
        id: "Cup.7".to_owned(),
        role: "Red".parse().unwrap(),
        rules: terms(&["(role Red)", "(<= (p ?X) (q ?X))"]),
        start_clock: Duration::from_secs(30),
        play_clock: Duration::from_millis(250),
    };
    assert_eq!(text.parse(), Ok(expected));
}

#[test]
fn messages_print_in_one_form() {
    for (text, printed) in [
        ("( info )", "(INFO)"),
        (" \r\n", "(INFO)"),
        ("(Ping)", "(PING)"),
        ("(start m r ((role r) p) 10 5)", "(START m r ((role r) p) 10 5)"),
        ("(play m nil)", "(PLAY m NIL)"),
        ("(play m undefined)", "(PLAY m NIL)"),
        ("(play m(( go 1 )wait))", "(PLAY m ((go 1) wait))"),
        ("(play m 0 nil nil)", "(PLAY m 0 NIL NIL)"),
        ("(PLAY m 1 (BET 2) ((CARD ACE) RAISED ))", "(PLAY m 1 (BET 2) ((CARD ACE) RAISED))"),
        ("(stop m 2 nil nil)", "(STOP m 2 nil ())"),
        ("(stop m (wait))", "(STOP m (wait))"),
        ("(abort\tm)", "(ABORT m)"),
        ("(preview ((role r)) 60)", "(PREVIEW ((role r)) 60)"),
    ] {
        let message: Message = text.parse().unwrap();
        assert_eq!(message.to_string(), printed);
        assert_eq!(printed.parse(), Ok(message));
    }
}

#[test]
fn a_faulty_message_is_told_its_fault() {
    let deep = format!("(play m {})", "(".repeat(100_000));
    let long = format!("(play m ({}))", "a ".repeat(limits::ITEMS + 1));
    for (text, complaint) in [
        ("(play m ((go 1) wait", "byte 8 is never closed"),
        (")", "unexpected ')' at byte 0"),
        ("(play m\u{1b}[2J nil)", r"unexpected '\u{1b}' at byte 7"),
        ("hello", "a list that starts with info"),
        ("()", "a list that starts with info"),
        ("(play m 0 nil)", "expected (play ID (MOVE...))"),
        ("(stop m -1 nil nil)", "the number of a turn"),
        (&format!("(play m 1 go ({}))", "a ".repeat(limits::PERCEPTS + 1)), "at most 10,000 percepts"),
        ("(abort (m))", "a match's id"),
        ("(start m r rules 1 1)", "a list of rules"),
        ("(start m r () -1 1)", "a clock in seconds"),
        ("(start m r () 1 1e300)", "a clock in seconds"),
        ("(start m r () 1 NaN)", "a clock in seconds"),
        (&deep, "more than 258 deep"),
        (&long, "more than 200000 items"),
    ] {
        let error = text.parse::<Message>().unwrap_err().to_string();
        assert!(error.contains(complaint), "{text:.40}: {error}");
    }
}

#[test]
fn a_reply_is_read_for_its_message() {
    let (play, abort) = ("(play m nil)".parse().unwrap(), "(abort m)".parse().unwrap());
    assert_eq!(Reply::parse(&play, "busy"), Ok(Reply::Move("busy".parse().unwrap())));
    assert_eq!(Reply::parse(&play, r#"( go 1 )(taunt "\" ))")"#), Ok(Reply::Move("(go 1)".parse().unwrap())));
    assert_eq!(Reply::parse(&play, ""), Err(ParseError::Empty));
    assert_eq!(Reply::parse(&abort, "BUSY\n"), Ok(Reply::Busy));
    assert!(Reply::parse(&abort, "(go 1)").is_err());

    let info = |text| Reply::parse(&Message::Info, text).unwrap().to_string();
    assert_eq!(info("( ( species x ) ( STATUS Available ) ( name Ada ) )"), "((name Ada) (status available))");
    assert_eq!(info("available"), "((status available))");
    assert_eq!(info("((status ready))"), "((status busy))");
}

#[test]
fn requests_are_read_without_waiting_for_the_close() {
    for (text, body) in [
        ("POST / HTTP/1.0\r\nContent-length: 6\r\n\r\n(info)", "(info)"),
        ("\r\nPOST /a HTTP/1.1\nReceiver: \nCONTENT-LENGTH:6\n\n(info)\r\n", "(info)"),
        ("POST / HTTP/1.0\r\nContent-Length: 0\r\n\r\n", ""),
        ("POST / HTTP/1.0\r\n\r\n(play m ; )\n(a))", "(play m ; )\n(a))"),
        ("GET /%28abort+a%2Bb%29 HTTP/1.0\r\n\r\n", "(abort a+b)"),
        // The length in bytes, and in characters.
        ("POST / HTTP/1.0\r\nContent-Length: 12\r\n\r\n(abort éé)", "(abort éé)"),
        ("POST / HTTP/1.0\r\nContent-Length: 10\r\n\r\n(abort éé)", "(abort éé)"),
    ] {
        assert_eq!(request(text).unwrap(), Request::Message(body.to_owned()), "{text:?}");
    }
    assert_eq!(request("OPTIONS * HTTP/1.1\r\n\r\n").unwrap(), Request::Preflight);
}

#[test]
fn faulty_requests_get_the_status_that_fits() {
    let post = |rest: &str| format!("POST / HTTP/1.0\r\n{rest}");
    for (text, status) in [
        ("(info)\n\n".to_owned(), Status::BadRequest),
        ("DELETE / HTTP/1.0\r\n\r\n".to_owned(), Status::BadRequest),
        (post("Content-Length: -1\r\n\r\n"), Status::BadRequest),
        (post("Transfer-Encoding: chunked\r\n\r\n"), Status::BadRequest),
        (post("Content-Length: 9\r\n\r\n(info"), Status::Timeout),
        (post("Content-Length: 4194305\r\n\r\n"), Status::TooLarge),
        (post("\r\n") + &"(".repeat(limits::BODY_BYTES + 1), Status::TooLarge),
        (post(&"x".repeat(limits::HEAD_BYTES)), Status::TooLarge),
        (post(&"a: b\r\n".repeat(limits::HEADERS + 1)) + "\r\n", Status::TooLarge),
    ] {
        assert_eq!(request(&text).unwrap_err().status(), status, "{text:.60}");
    }
}

#[test]
fn what_is_written_is_read_back() {
    let (mut asked, mut answered, mut refused) = (Vec::new(), Vec::new(), Vec::new());
    write_request(&mut asked, "localhost:1", "(abort é)").unwrap();
    write_response(&mut answered, Status::Ok, "é").unwrap();
    write_response(&mut refused, Status::BadRequest, "no").unwrap();
    assert_eq!(read_request(asked.chain(Waiting)).unwrap(), Request::Message("(abort é)".to_owned()));
    assert_eq!(read_response(answered.chain(Waiting)).unwrap(), "é");
    assert_eq!(read_response(&refused[..]).unwrap_err().to_string(), "status 400: no");
}

#[test]
fn an_address_is_a_host_and_a_port() {
    for (text, printed) in [("http://127.0.0.1:80/", "http://127.0.0.1:80"), ("[::1]:9", "http://[::1]:9")] {
        assert_eq!(text.parse::<Address>().unwrap().to_string(), printed);
    }
    for text in ["", ":1", "https://a:1", "a:65536", "a\r\nb:1", "a:1/path"] {
        assert!(text.parse::<Address>().is_err(), "{text:?}");
    }
}

#[test]
fn sending_tells_a_timeout_from_a_hang_up_and_from_nonsense() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().into();
    let answered_with = |response: &'static str| {
        thread::scope(|scope| {
            scope.spawn(|| {
                let mut stream = listener.accept().unwrap().0;
                read_request(&stream).unwrap();
                stream.write_all(response.as_bytes()).unwrap();
            });
            send(&address, &Message::Ping, Instant::now() + Duration::from_secs(60))
        })
    };
    assert_eq!(answered_with("HTTP/1.0 200 OK\nContent-type: text/acl\n\nREADY").unwrap(), Reply::Ready);
    assert!(matches!(answered_with(""), Err(SendError::Connection(_))));
    assert!(matches!(answered_with("HTTP/1.0 200 OK\n\n(ready"), Err(SendError::Malformed(_))));
    // The system takes the connection, and nobody reads it.
    let unanswered = send(&address, &Message::Ping, Instant::now() + Duration::from_secs(1));
    assert!(matches!(unanswered, Err(SendError::Timeout)), "{unanswered:?}");
}
