//! `pigsim devices`

use anyhow::Result;

use crate::cli::{Status, output};
use crate::pig::gpu::{self, Absence, DeviceKind};
use crate::report::{ListFormat, write_devices};

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// How to print the result
    #[arg(long, value_name = "F", default_value = "table")]
    format: ListFormat,
}

pub(in crate::cli) fn run(args: Args) -> Result<Status> {
    let found = gpu::find();
    let devices = found.as_deref().unwrap_or_default();
    output::print(|out| write_devices(out, devices, args.format))?;
    if devices.iter().all(|device| device.kind != DeviceKind::Gpu) {
        output::note(format!(
            "note: {}",
            found.map_or_else(|absence| absence, Absence::Gpu)
        ));
    }
    Ok(Status::Done)
}
