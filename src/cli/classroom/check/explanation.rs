//! Puts the settings that print a table into words, without picking one.

use super::distinct;
use super::finding::Cause;
use super::setting::{Mistake, Setting};

/// The causes that all the `settings` share, or else the possible ones. If
/// there is more than one setting, a note says so.
pub(super) fn explain(
    settings: &[Setting],
    right: Setting,
    notes: &mut Vec<String>,
) -> Vec<Cause> {
    // In most tables, dividing as `float` changes no digit. That is no news.
    let is_news = |setting: &&Setting| {
        setting.mistake != Some(Mistake::FloatDivision)
            || !settings.contains(&Setting { mistake: None, ..**setting })
    };
    let mut all: Vec<_> = settings
        .iter()
        .filter(is_news)
        .map(|setting| setting.causes(right))
        .collect();
    all.dedup();
    let adds_to_another = |own: &[Cause]| {
        all.iter().any(|other| other.len() < own.len() && is_part(other, own))
    };
    let simplest: Vec<_> =
        all.iter().filter(|own| !adds_to_another(own)).collect();

    let several =
        format!("several settings ({}) give the same table", all.len());
    if simplest.len() > 1 {
        let briefly = |own: &[Cause]| {
            own.iter().map(Cause::brief).collect::<Vec<_>>().join(" with ")
        };
        let list: Vec<_> = simplest.iter().map(|own| briefly(own)).collect();
        notes.push(format!("{several}; the simplest are: {}", list.join("; ")));
    } else if all.len() > 1 {
        notes.push(format!(
            "{several}; the cause is common to all, and may hide another \
             library or seed"
        ));
    }

    let mut causes =
        distinct(simplest.iter().flat_map(|own| own.iter().cloned()));
    let is_certain = |cause: &Cause| {
        simplest.iter().all(|own| is_part(std::slice::from_ref(cause), own))
    };
    if causes.iter().any(is_certain) {
        causes.retain(is_certain);
    } else {
        for cause in &mut causes {
            cause.message =
                format!("possibly, as {several}: {}", cause.message);
            cause.which = Some(cause.which.take().unwrap_or_default() + "?");
        }
    }
    causes
}

/// Whether `whole` has each difference of `part`, however it is worded.
fn is_part(part: &[Cause], whole: &[Cause]) -> bool {
    part.iter()
        .all(|a| whole.iter().any(|b| (a.kind, &a.which) == (b.kind, &b.which)))
}
