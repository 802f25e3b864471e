//! Adds up the time that the routes spend on each named area.

use std::collections::HashMap;

use crate::plan::{ChosenArea, Timeline};
use crate::{AreaSummary, SiteRoute};

#[derive(Default)]
pub(super) struct AreaTimes {
    areas: Vec<AreaSummary>,
    numbers: HashMap<String, usize>,
}

impl AreaTimes {
    /// A transit counts where the work before it and after it lies in one area.
    pub fn add(&mut self, route: &SiteRoute, timeline: &Timeline) {
        let mut last_work: Option<(Option<&str>, f64)> = None;
        for step in timeline.waypoints.windows(2).filter(|step| step[1].kind.is_working()) {
            let area = route.legs[step[1].leg].area();
            let since = last_work.filter(|last| last.0 == area).map_or(step[0].time, |last| last.1);
            if let Some(name) = area {
                self.named(name).time_s += step[1].time - since;
            }
            last_work = Some((area, step[1].time));
        }
    }

    /// In the order of those that the job has `chosen`, since a way into one may sweep another.
    pub fn into_summaries(
        mut self,
        chosen: &[ChosenArea],
        round: impl Fn(f64) -> f64,
    ) -> Vec<AreaSummary> {
        self.areas.sort_by_cached_key(|area| chosen.iter().position(|it| it.name == area.name));
        self.areas.iter_mut().for_each(|area| area.time_s = round(area.time_s));
        self.areas
    }

    fn named(&mut self, name: &str) -> &mut AreaSummary {
        let number = *self.numbers.entry(name.to_owned()).or_insert(self.areas.len());
        if number == self.areas.len() {
            self.areas.push(AreaSummary { name: name.to_owned(), time_s: 0.0 });
        }
        &mut self.areas[number]
    }
}
