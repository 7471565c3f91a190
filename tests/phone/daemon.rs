//! adbd's side of the wire, as adb's `protocol.txt` gives it.

use std::{
    collections::{HashMap, VecDeque},
    io::{self, Read, Write},
    net::{Shutdown, TcpStream},
    sync::{
        Arc, Mutex,
        mpsc::{self, Receiver, Sender},
    },
    thread,
};

use super::{Android, services};

const VERSION: u32 = 0x0100_0001;
const LONGEST_PAYLOAD: usize = 256 * 1024;

/// One service's connection.
pub struct Stream {
    cable: Arc<Mutex<TcpStream>>,
    id: u32,
    incoming: Receiver<Vec<u8>>,
    acknowledged: Receiver<()>,
    unread: VecDeque<u8>,
}

/// Returns when the connection ends.
pub fn serve(mut input: TcpStream, android: &Arc<Mutex<Android>>) {
    let (model, is_unplugged) = android.lock().map(|it| (it.model, it.is_unplugged)).unwrap();
    if is_unplugged {
        return;
    }
    input.set_nodelay(true).unwrap();
    let cable = Arc::new(Mutex::new(input.try_clone().unwrap()));
    let mut streams: HashMap<u32, (Sender<Vec<u8>>, Sender<()>)> = HashMap::new();
    while let Ok((command, id, payload)) = receive(&mut input) {
        match &command {
            // No signature is ever right, and nobody answers the question on the screen.
            b"CNXN" | b"AUTH" if !model.is_authorized && id != 3 => {
                send(&cable, b"AUTH", [1, 0], &[7; 20])
            }
            b"CNXN" => {
                let features = if model.api >= 24 { "shell_v2,cmd" } else { "" };
                let banner = format!("device::ro.product.model=StandIn;features={features}");
                send(&cable, b"CNXN", [VERSION, LONGEST_PAYLOAD as u32], banner.as_bytes());
            }
            b"OPEN" => {
                let ((data, incoming), (okay, acknowledged)) = (mpsc::channel(), mpsc::channel());
                streams.insert(id, (data, okay));
                send(&cable, b"OKAY", [id, id], &[]);
                let mut stream = Stream {
                    cable: cable.clone(),
                    id,
                    incoming,
                    acknowledged,
                    unread: VecDeque::new(),
                };
                let (android, service) = (android.clone(), String::from_utf8(payload).unwrap());
                thread::spawn(move || {
                    services::run(service.trim_end_matches('\0'), &mut stream, &android)
                });
            }
            b"WRTE" => {
                send(&cable, b"OKAY", [id, id], &[]);
                streams.get(&id).map(|(data, _)| data.send(payload));
            }
            b"OKAY" => drop(streams.get(&id).map(|(_, okay)| okay.send(()))),
            b"CLSE" => drop(streams.remove(&id)),
            _ => {}
        }
    }
}

fn receive(input: &mut TcpStream) -> io::Result<([u8; 4], u32, Vec<u8>)> {
    let mut header = [0; 24];
    input.read_exact(&mut header)?;
    let word = |index: usize| <[u8; 4]>::try_from(&header[index * 4..][..4]).unwrap();
    let mut payload = vec![0; u32::from_le_bytes(word(3)) as usize];
    input.read_exact(&mut payload)?;
    Ok((word(0), u32::from_le_bytes(word(1)), payload))
}

fn send(cable: &Mutex<TcpStream>, command: &[u8; 4], [first, second]: [u32; 2], payload: &[u8]) {
    let (command, sum) =
        (u32::from_le_bytes(*command), payload.iter().map(|it| u32::from(*it)).sum());
    let header =
        [command, first, second, payload.len() as u32, sum, !command].map(u32::to_le_bytes);
    let _ = cable.lock().unwrap().write_all(&[header.as_flattened(), payload].concat());
}

impl Stream {
    pub fn pull_the_cable(&self) {
        let _ = self.cable.lock().unwrap().shutdown(Shutdown::Both);
    }

    pub fn bytes(&mut self, count: usize) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; count];
        self.read_exact(&mut bytes).map(|()| bytes)
    }

    pub fn number(&mut self) -> io::Result<usize> {
        Ok(u32::from_le_bytes(self.bytes(4)?.try_into().unwrap()) as usize)
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.unread.is_empty() {
            self.unread = self.incoming.recv().unwrap_or_default().into();
        }
        self.unread.read(buffer)
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let part = &bytes[..bytes.len().min(LONGEST_PAYLOAD)];
        send(&self.cable, b"WRTE", [self.id, self.id], part);
        self.acknowledged.recv().map(|()| part.len()).map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        send(&self.cable, b"CLSE", [self.id, self.id], &[]);
    }
}
