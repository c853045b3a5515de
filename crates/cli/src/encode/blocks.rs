//! Reads ahead on a thread of its own, so that encoding takes what has arrived and never waits for more.

use std::io::ErrorKind;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;

use indicatif::ProgressBar;

use super::Place;
use crate::failure::{Failure, Result};
use crate::input::Input;

/// The bytes of one read. An empty block ends its input.
pub struct Block {
    pub bytes: Vec<u8>,
    /// The index of its input.
    pub input: usize,
    pub place: Place,
}

fn send_all(inputs: &[Input], bar: &ProgressBar, sender: &SyncSender<Result<Block>>) -> Result<()> {
    for (index, input) in inputs.iter().enumerate() {
        let (mut reader, mut place) = (input.text(bar)?, Place::START);
        loop {
            let bytes = match reader.fill_buf() {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                bytes => bytes.map_err(|error| input.failure(&error))?.to_vec(),
            };
            let (len, next) = (bytes.len(), place.after(&bytes));
            sender.send(Ok(Block { bytes, input: index, place })).map_err(|_| Failure::ClosedPipe)?;
            if len == 0 {
                break;
            }
            reader.consume(len);
            place = next;
        }
    }
    Ok(())
}

/// The blocks of `inputs`, with at most `ahead` of them waiting. A failure is the last item.
pub fn read(inputs: &[Input], bar: &ProgressBar, ahead: usize) -> Receiver<Result<Block>> {
    let (inputs, bar, (sender, receiver)) = (inputs.to_vec(), bar.clone(), sync_channel(ahead));
    // Never joined: after bad input the program must end without waiting for more.
    thread::spawn(move || send_all(&inputs, &bar, &sender).or_else(|failure| sender.send(Err(failure))));
    receiver
}
