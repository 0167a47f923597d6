//! The options that choose the rules of a turn.

use anyhow::{Context, Result, anyhow};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::count;
use crate::pig::{Die, Hold, Outcome, Rolls, Rules};
use crate::show::{shorten, visible};

#[derive(clap::Args)]
#[command(next_help_heading = "Rules")]
pub(super) struct RulesOptions {
    /// d2 to d64, piglet, two-dice, big-pig, or faces such as 5,0,0,1,10, where
    /// 0 is a pig [default: d6]
    #[arg(long, value_parser = die)]
    die: Option<Die>,
    /// Hold at this total, from 1 to 1000 [default: 20, or none with --rolls]
    #[arg(long, value_name = "N", value_parser = count::hold)]
    pub(super) hold: Option<Hold>,
    /// Hold after this many rolls, from 1 to 100
    #[arg(long, value_name = "N", value_parser = count::rolls)]
    pub(super) rolls: Option<Rolls>,
    /// What to count for each turn [default: score]
    #[arg(
        long,
        value_name = "WHAT",
        ignore_case = true,
        value_parser = outcome()
    )]
    outcome: Option<Outcome>,
}

impl RulesOptions {
    pub(super) fn rules(&self) -> Result<Rules> {
        Ok(self.over(Rules::default()).checked()?)
    }

    /// Takes what is not given from `base`. The two limits go together, since
    /// either one alone says that there is no other.
    pub(super) fn over(&self, base: Rules) -> Rules {
        let (hold, rolls) = match (self.hold, self.rolls) {
            (None, None) => (base.hold_value(), base.rolls),
            given => given,
        };
        Rules::new(self.die.unwrap_or(base.die))
            .limits(hold, rolls)
            .outcome(self.outcome.unwrap_or(base.outcome))
    }
}

/// The options that give `rules`.
pub(super) fn as_options(rules: &Rules) -> String {
    let options = [
        (rules.die != Die::default()).then(|| format!("--die {}", rules.die)),
        rules.hold_value().map(|hold| format!("--hold {hold}")),
        rules.rolls.map(|rolls| format!("--rolls {}", rolls.get())),
        (rules.outcome == Outcome::Rolls).then(|| "--outcome rolls".into()),
    ];
    options.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

pub(super) fn outcome() -> impl TypedValueParser<Value = Outcome> {
    PossibleValuesParser::new(Outcome::ALL.map(Outcome::name)).map(|name| {
        let is_named = |one: &Outcome| one.name().eq_ignore_ascii_case(&name);
        Outcome::ALL.into_iter().find(is_named).unwrap_or_default()
    })
}

pub(super) fn die(text: &str) -> Result<Die> {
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
