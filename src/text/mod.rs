//! Text as people type and save it, and as it is safe to show them.

pub(crate) mod count;
mod decode;
mod show;

pub(crate) use decode::{Decoded, Utf16, decode, decode_as, read_limited};
pub(crate) use show::{
    grouped, plural, range_list, shorten, visible, visible_path,
};
