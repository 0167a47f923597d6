//! Runs a student's program once, and never waits for it longer than allowed.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::ops::{ControlFlow, Range};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use super::Interruption;
use super::family::Family;
use crate::classroom::finding::{Cause, Kind};
use crate::show::{shorten, visible, visible_path};

const MAX_OUTPUT_MIB: usize = 2;
/// What has been written is in the pipe by then, and a child has had its time
/// to end.
const SETTLE: Duration = Duration::from_millis(200);

pub(crate) struct Runner {
    /// The interpreter and its options, or nothing.
    pub(crate) with: Vec<OsString>,
    pub(crate) timeout: Duration,
    /// Asked every few milliseconds.
    pub(crate) flow: fn() -> ControlFlow<()>,
}

/// One run of a program.
pub(super) struct Ran {
    pub(super) output: Vec<u8>,
    /// What `time()` could have told it.
    pub(super) seconds: Range<u32>,
    pub(super) trouble: Option<Cause>,
}

fn clock() -> u32 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs() as u32)
}

impl Runner {
    pub(super) fn run(
        &self,
        program: &Path,
        input: &str,
    ) -> Result<Ran, Interruption> {
        self.check_flow()?;
        // C's clock is coarser than ours, and may lag into the second before.
        let first_second = clock().saturating_sub(1);
        let (output, trouble) = match self.start(program) {
            Ok(family) => self.follow(family, input)?,
            Err(error) if !self.with.is_empty() && program.is_file() => {
                let name = visible_path(self.with[0].as_ref());
                return Err(Interruption::Interpreter(format!(
                    "cannot start {name}: {error}"
                )));
            }
            Err(error) => {
                let cause =
                    Kind::Crash.because(format!("it cannot start: {error}"));
                (Vec::new(), Some(cause))
            }
        };
        Ok(Ran {
            output,
            seconds: first_second..clock().saturating_add(1),
            trouble,
        })
    }

    pub(super) fn check_flow(&self) -> Result<(), Interruption> {
        (self.flow)().continue_value().ok_or(Interruption::Signal)
    }

    fn start(&self, program: &Path) -> io::Result<Family> {
        if !program.metadata()?.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        // It is never looked up on the PATH, nor taken for an option.
        let program = PathBuf::from(".").join(program);
        let mut command = match &self.with[..] {
            [] => Command::new(executable(program)?),
            [interpreter, options @ ..] => {
                let mut command = Command::new(interpreter);
                command.args(options).arg(program);
                command
            }
        };
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        Family::start(&mut command)
    }

    /// The program's output, and what went wrong.
    fn follow(
        &self,
        mut family: Family,
        input: &str,
    ) -> Result<(Vec<u8>, Option<Cause>), Interruption> {
        let (start, child) = (Instant::now(), &mut family.head);
        // The input fits any pipe, and the program is free not to read it.
        let _ =
            child.stdin.take().map(|mut pipe| pipe.write_all(input.as_bytes()));
        let mut pipes = [
            Pipe::drain(child.stdout.take()),
            Pipe::drain(child.stderr.take()),
        ];
        let status = loop {
            self.check_flow()?;
            let status = family.head.try_wait().ok().flatten();
            let is_flooded =
                pipes.iter_mut().any(|pipe| pipe.is_flooded(Duration::ZERO));
            if status.is_some() || is_flooded || start.elapsed() >= self.timeout
            {
                break status;
            }
            thread::sleep(
                (start.elapsed() / 8).clamp(
                    Duration::from_micros(100),
                    Duration::from_millis(5),
                ),
            );
        };
        let settled = Instant::now() + SETTLE;
        while status.is_some()
            && family.has_children()
            && Instant::now() < settled
        {
            thread::sleep(Duration::from_millis(2));
        }
        let mut left_children = status.is_some() && family.has_children();
        drop(family);

        let is_flooded = pipes
            .iter_mut()
            .fold(false, |any, pipe| pipe.is_flooded(SETTLE) | any);
        left_children |= pipes.iter().any(|pipe| pipe.bytes.is_none());
        let [output, errors] = pipes.map(|pipe| pipe.bytes.unwrap_or_default());
        let trouble = match status {
            _ if is_flooded => Kind::Flood.because(format!(
                "it printed more than {MAX_OUTPUT_MIB} MiB and was stopped; \
                 look for an endless loop, or for debugging output"
            )),
            None => Kind::Timeout.because(format!(
                "it did not end within {} and was stopped; look for an \
                 endless loop",
                humantime::format_duration(self.timeout)
            )),
            Some(status) if !status.success() => crash(status, &errors),
            Some(_) if left_children => Kind::Timeout.because(
                "it left child processes running, which were stopped; a \
                 program must end with all its children",
            ),
            Some(_) => return Ok((output, None)),
        };
        Ok((if is_flooded { Vec::new() } else { output }, Some(trouble)))
    }
}

/// The C library would hand any other file to a shell.
fn executable(program: PathBuf) -> io::Result<PathBuf> {
    let mut start = [0; 4];
    let read = std::fs::File::open(&program)
        .and_then(|mut file| file.read(&mut start));
    if cfg!(target_os = "linux")
        && read.is_ok()
        && !matches!(&start, b"\x7fELF" | [b'#', b'!', ..])
    {
        let advice = "it is not an executable; compile it, or name an \
         interpreter with --with";
        return Err(io::Error::other(advice));
    }
    Ok(program)
}

fn crash(status: ExitStatus, errors: &[u8]) -> Cause {
    let errors =
        String::from_utf8_lossy(&errors[errors.len().saturating_sub(1000)..]);
    let last = errors.lines().map(str::trim).rfind(|line| !line.is_empty());
    let last = last.map(|line| {
        format!("; its last words were \"{}\"", visible(&shorten(line, 200)))
    });
    Kind::Crash.because(format!(
        "it ended with {status}, and it must end with status 0{}",
        last.unwrap_or_default()
    ))
}

/// A pipe that a thread of its own reads to the end, or just past the limit.
struct Pipe {
    reader: Receiver<Vec<u8>>,
    bytes: Option<Vec<u8>>,
}

impl Pipe {
    fn drain(source: Option<impl Read + Send + 'static>) -> Self {
        let (sender, reader) = mpsc::channel();
        let read = move || {
            let (mut bytes, limit) =
                (Vec::new(), (MAX_OUTPUT_MIB << 20) as u64 + 1);
            let _ = source.map(|pipe| pipe.take(limit).read_to_end(&mut bytes));
            let _ = sender.send(bytes);
        };
        let _ = thread::Builder::new().spawn(read);
        Self { reader, bytes: None }
    }

    /// Waits up to `patience` for the reader to finish.
    fn is_flooded(&mut self, patience: Duration) -> bool {
        if self.bytes.is_none() {
            self.bytes = self.reader.recv_timeout(patience).ok();
        }
        self.bytes
            .as_ref()
            .is_some_and(|bytes| bytes.len() > MAX_OUTPUT_MIB << 20)
    }
}
