//! Rules as people type them.

use anyhow::{Context, Result, anyhow};

use crate::pig::{Die, Outcome, Rules};
use crate::run::Run;
use crate::show::{shorten, visible};

/// The command that gives the counts of `run`, which has no gaps.
pub fn batch_command(run: &Run) -> String {
    let (turns, seed) = (run.tally.total(), run.seed);
    let options = run.experiment.rules().map(|rules| as_options(&rules));
    format!(
        "pigsim batch {turns} --seed {seed} {}",
        options.unwrap_or_default()
    )
}

fn as_options(rules: &Rules) -> String {
    let options = [
        (rules.die != Die::default()).then(|| format!("--die {}", rules.die)),
        rules.hold_value().map(|hold| format!("--hold {hold}")),
        rules.rolls.map(|rolls| format!("--rolls {}", rolls.get())),
        (rules.outcome == Outcome::Rolls).then(|| "--outcome rolls".into()),
    ];
    options.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

pub fn die(text: &str) -> Result<Die> {
    read_die(&text.trim().to_lowercase()).map_err(|cause| {
        anyhow!(
            "{cause}.\nA die is d2 to d64, piglet, two-dice, big-pig, or a \
             list of 2 to 64 faces\nfrom 0 to 100, such as 5,0,0,1,10, where 0 \
             is a pig."
        )
    })
}

fn read_die(text: &str) -> Result<Die> {
    let quoted = |text: &str| format!("'{}'", visible(&shorten(text, 20)));
    if let Some((_, die)) = Die::named().iter().find(|(name, _)| *name == text)
    {
        return Ok(*die);
    }
    if let Some(Ok(sides)) = text.strip_prefix('d').map(str::parse) {
        return Ok(Die::with_sides(sides)?);
    }
    if !text.contains(|c: char| c == ',' || c.is_whitespace()) {
        return Err(anyhow!("there is no die named {}", quoted(text)));
    }
    // A report's CSV has spaces between the faces.
    let faces: Vec<_> = match text.contains(',') {
        true => text.split(',').map(str::trim).collect(),
        false => text.split_whitespace().collect(),
    };
    let face = |face: &&str| {
        let number = face.parse().ok();
        number.with_context(|| {
            format!("{} is not a face from 0 to 100", quoted(face))
        })
    };
    Ok(Die::new(&faces.iter().map(face).collect::<Result<Vec<_>>>()?)?)
}
