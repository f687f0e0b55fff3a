//! A remote player that does what a test tells it to.

use std::io::{self, Read};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use ggp_arena::Player;
use ggp_arena::protocol::{Message, Request, Status, read_request, write_response};

pub struct Mock {
    pub player: Player,
    heard: Arc<Mutex<Vec<Message>>>,
    bytes: Arc<Mutex<Vec<u8>>>,
}

/// Keeps what is read from a stream.
struct Tap<'a>(&'a TcpStream, &'a Mutex<Vec<u8>>);

impl Read for Tap<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&length| self.1.lock().unwrap().extend(&buffer[..length]))
    }
}

impl Mock {
    /// `answer` gives the body of the reply, or `None` to hang up. Each connection has a thread of its own.
    pub fn new(answer: impl Fn(&Message) -> Option<String> + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self {
            player: Player::Remote(listener.local_addr().unwrap().into()),
            heard: Arc::default(),
            bytes: Arc::default(),
        };
        let (heard, bytes, answer) = (Arc::clone(&mock.heard), Arc::clone(&mock.bytes), Arc::new(answer));
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let Ok(Request::Message(text)) = read_request(Tap(&stream, &bytes)) else { continue };
                let message: Message = text.parse().unwrap();
                heard.lock().unwrap().push(message.clone());
                let answer = Arc::clone(&answer);
                thread::spawn(move || answer(&message).map(|body| write_response(&stream, Status::Ok, &body)));
            }
        });
        mock
    }

    /// A player that is polite about everything but PLAY.
    pub fn playing(choose: impl Fn() -> Option<String> + Send + Sync + 'static) -> Self {
        Self::new(move |message| if matches!(message, Message::Play { .. }) { choose() } else { Some("ready".into()) })
    }

    pub fn heard(&self) -> Vec<Message> {
        self.heard.lock().unwrap().clone()
    }

    /// All that has arrived since the last call, with `ID` for the latest match's id.
    pub fn take_bytes(&self) -> String {
        let Some(Message::Stop { id, .. }) = self.heard().pop() else { panic!("the match is not over") };
        String::from_utf8(std::mem::take(&mut self.bytes.lock().unwrap())).unwrap().replace(&id, "ID")
    }

    /// The messages after the first START, with `ID` for its match's id.
    pub fn heard_after_start(&self) -> Vec<String> {
        let heard = self.heard();
        let Message::Start { id, .. } = &heard[0] else { panic!("{heard:?}") };
        heard[1..].iter().map(|message| message.to_string().replace(id, "ID")).collect()
    }
}
