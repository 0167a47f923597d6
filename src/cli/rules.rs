//! The options that choose the rules of a turn.

use anyhow::Result;

use super::options::named;
use crate::pig::{Die, Hold, Outcome, Rolls, Rules};
use crate::typed::count;
use crate::typed::rules::die;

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
        value_parser = named(Outcome::ALL, Outcome::name)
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
