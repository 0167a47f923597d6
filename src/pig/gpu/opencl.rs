//! Compiles `turns.cl` for one device, and launches it.
#![allow(unsafe_code)]

use std::ptr;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::error_codes::ClError;
use opencl3::event::CL_COMPLETE;
use opencl3::kernel::Kernel;
use opencl3::memory::{Buffer, CL_MEM_READ_ONLY, CL_MEM_READ_WRITE};
use opencl3::program::Program;
use opencl3::types::CL_BLOCKING;

use super::{Device, DeviceKind, Launcher, row_length};
use crate::engine::{Chunk, Fault, Pulse};
use crate::pig::layout::Layout;
use crate::show::{shorten, visible};

/// More steps in a window would only make the code longer.
const MAX_WINDOW: u32 = 6;

/// Which of the source's kernels to launch.
#[derive(Clone, Copy)]
pub(super) enum Job {
    Play,
    Generate { words_per_turn: f64 },
}

pub(super) struct OpenCl {
    /// The queues that no launch is using.
    idle: Mutex<Vec<Queue>>,
    program: Program,
    context: Context,
    job: Job,
    row_length: usize,
    /// The work items in a group.
    group: usize,
    compute_units: usize,
}

/// All that one launch needs to itself, so that two can overlap.
struct Queue {
    kernel: Kernel,
    seeds: Buffer<[u64; 2]>,
    results: Buffer<u32>,
    /// The chunks for which the buffers have room.
    capacity: usize,
    commands: CommandQueue,
}

impl From<ClError> for Fault {
    fn from(error: ClError) -> Self {
        Self::Device(format!("OpenCL reported {error}"))
    }
}

/// The layout as the numbers that `turns.cl` expects.
fn definitions(layout: &Layout) -> String {
    let total = layout.total;
    let (rolls_bits, rolls_start) = layout
        .rolls
        .map_or((0, 0), |rolls| (rolls.bits, rolls.start(rolls.bits)));
    let numbers = [
        ("IS_D6", layout.is_d6.into()),
        ("WORDS", layout.words),
        ("TOTAL_BITS", total.bits),
        ("TOTAL_START", total.start(total.bits)),
        ("ROLLS_BITS", rolls_bits),
        ("ROLLS_START", rolls_start),
        ("COUNTS_ROLLS", layout.counts_rolls.into()),
        ("VALUE_BITS", layout.value_bits),
        ("VALUES", layout.values() as u32),
        ("WINDOW", layout.window.min(MAX_WINDOW)),
    ];
    let numbers = numbers.map(|(name, number)| format!("-D{name}={number}"));
    let gains = (0..7).map(|j| {
        format!("-DGAIN{j}={}UL", layout.gain.get(j).copied().unwrap_or(0))
    });
    let tables =
        format!("-w -DROLLED={}UL -DPIG={}UL", layout.rolled, layout.pig);
    gains.chain(numbers).chain([tables]).collect::<Vec<_>>().join(" ")
}

impl OpenCl {
    pub(super) fn new(
        device: &Device,
        layout: &Layout,
        job: Job,
    ) -> Result<Self, String> {
        let context = Context::from_device(&device.handle)
            .map_err(|error| format!("it cannot be opened: {error}"))?;
        let source = include_str!("turns.cl");
        let program = Program::create_and_build_from_source(
            &context,
            source,
            &definitions(layout),
        )
        .map_err(|log| {
            let log = visible(&shorten(&log, 500));
            format!("it cannot compile the kernel: {log}")
        })?;
        let wanted = if device.kind == DeviceKind::Gpu { 64 } else { 4 };
        let most = device.handle.max_work_group_size().unwrap_or(1);
        Ok(Self {
            idle: Mutex::default(),
            program,
            context,
            job,
            row_length: row_length(layout),
            group: most.clamp(1, wanted),
            compute_units: device.compute_units.max(1) as usize,
        })
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Queue>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// An idle queue with room for `chunks`, or else a new one.
    fn queue(&self, chunks: usize) -> Result<Queue, ClError> {
        let idle = self.idle().pop();
        if let Some(queue) = idle.filter(|queue| queue.capacity >= chunks) {
            return Ok(queue);
        }
        let name = match self.job {
            Job::Play => "play",
            Job::Generate { .. } => "generate",
        };
        let (context, capacity) = (&self.context, chunks.next_power_of_two());
        let (numbers, none) = (capacity * self.row_length, ptr::null_mut());
        // SAFETY: the buffers take no memory of the host's.
        let (seeds, results) = unsafe {
            (
                Buffer::create(context, CL_MEM_READ_ONLY, capacity, none)?,
                Buffer::create(context, CL_MEM_READ_WRITE, numbers, none)?,
            )
        };
        Ok(Queue {
            kernel: Kernel::create(&self.program, name)?,
            seeds,
            results,
            capacity,
            commands: CommandQueue::create_default(context, 0)?,
        })
    }

    fn launch_on(
        &self,
        Queue { kernel, seeds, results, commands, .. }: &mut Queue,
        chunks: &[Chunk],
        pulse: Pulse<'_>,
    ) -> Result<Vec<u32>, Fault> {
        let work = |chunk: &Chunk| match self.job {
            Job::Play => chunk.turns,
            Job::Generate { words_per_turn } => {
                (f64::from(chunk.turns) * words_per_turn) as u32
            }
        };
        let last = &chunks[chunks.len() - 1];
        let numbers = [chunks.len() as u32, work(&chunks[0]), work(last)];
        let items = chunks.len().next_multiple_of(self.group);
        // SAFETY: the write blocks, so it is done with its vector when it
        // returns. The arguments have the types that `turns.cl` declares, and
        // both buffers have room for the chunks, past which no item reaches.
        let event = unsafe {
            let host: Vec<_> = chunks.iter().map(Chunk::seed).collect();
            commands.enqueue_write_buffer(seeds, CL_BLOCKING, 0, &host, &[])?;
            kernel.set_arg(0, &*seeds)?;
            kernel.set_arg(1, &*results)?;
            for (index, number) in (2..).zip(&numbers) {
                kernel.set_arg(index, number)?;
            }
            let offset = ptr::null();
            commands.enqueue_nd_range_kernel(
                kernel.get(),
                1,
                offset,
                &items,
                &self.group,
                &[],
            )?
        };

        // A blocking wait spins a whole core on NVIDIA's and Intel's drivers,
        // and could not be given up.
        commands.flush()?;
        loop {
            match event.command_execution_status()?.0 {
                CL_COMPLETE => break,
                error @ ..0 => return Err(ClError(error).into()),
                _ => pulse()?,
            }
            thread::sleep(Duration::from_millis(1));
        }
        let mut rows = vec![0; chunks.len() * self.row_length];
        // SAFETY: the read blocks, and the buffer is at least as long as
        // `rows`.
        unsafe {
            commands.enqueue_read_buffer(
                results,
                CL_BLOCKING,
                0,
                &mut rows,
                &[],
            )?;
        }
        Ok(rows)
    }
}

impl Launcher for OpenCl {
    fn unit(&self) -> usize {
        self.compute_units * self.group
    }

    fn launch(
        &self,
        chunks: &[Chunk],
        pulse: Pulse<'_>,
    ) -> Result<Vec<u32>, Fault> {
        let mut queue = self.queue(chunks.len())?;
        let result = self.launch_on(&mut queue, chunks, pulse);
        match result {
            Ok(_) => self.idle().push(queue),
            // Releasing it could wait for a kernel that never ends.
            Err(_) => std::mem::forget(queue),
        }
        result
    }
}
