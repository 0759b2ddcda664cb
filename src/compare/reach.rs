//! How far a custom job can go. Its time and its memory may grow with any power of the size, so smaller sizes tell.

use super::forecast::power_between;
use super::race::Race;
use super::report::Cut;
use super::share::team_size;
use super::workload::MAX_ELEMENTS;
use super::{Contender, Report, Workload};
use crate::base::Result;

/// The workload at `size`, with the memory that the last two of `earlier` point to.
fn foresee(earlier: &[Workload], size: usize) -> Option<Workload> {
    let point = |workload: &Workload| Some((workload.size as f64, workload.custom?.elements as f64));
    let (mut foreseen, before) = (*earlier.last()?, point(earlier.iter().nth_back(1).or(earlier.last())?)?);
    let latest = point(&foreseen)?;
    let growth = ((size as f64 / latest.0).ln() * power_between(before, latest)).exp();
    (foreseen.size, foreseen.custom.as_mut()?.elements) = (size, (latest.1 * growth).round() as usize);
    Some(foreseen)
}

impl Race<'_> {
    /// Why a sweep that has made `reports` cannot go on to this workload, if it cannot.
    pub(super) async fn obstacle_to(&mut self, workload: Workload, reports: &[Report]) -> Result<Option<Cut>> {
        let earlier = Vec::from_iter(reports.iter().map(|report| report.workload));
        let Some(foreseen) = foresee(&earlier, workload.size) else { return Ok(None) };
        let (host, elements) = (self.track.host, foreseen.kind().shared_input(&foreseen).1 as u64);
        if elements > MAX_ELEMENTS || foreseen.peak_bytes(team_size(&foreseen, host.cores())) > host.memory_budget() {
            return Ok(Some(Cut::Memory));
        }
        Ok(self.standing.predict_too_slow(&self.track, Contender::JavaScript, workload).await?.map(|_| Cut::Slow))
    }

    /// Refuses a size whose inputs are plainly too large to make, or at which the function, which every check needs, is
    /// too slow to run.
    #[cfg(browser)]
    pub(crate) async fn check_reach(&mut self, workload: Workload) -> Result<()> {
        use crate::base::Error;
        /// Inputs this large show how they grow, and are still quick to make.
        const TELLING_ELEMENTS: usize = 1 << 18;

        let mut earlier = Vec::new();
        for smaller in workload.smaller().iter().flat_map(Workload::doublings) {
            let Ok(posed) = self.track.host.sketch(smaller) else { continue };
            earlier.push(posed);
            if posed.kind().shared_input(&posed).1 >= TELLING_ELEMENTS {
                let foreseen = foresee(&earlier, workload.size).unwrap_or(posed);
                let elements = foreseen.kind().shared_input(&foreseen).1 as u64;
                // One that is near the limit is made, and counted.
                if elements > 2 * MAX_ELEMENTS {
                    let what = format_args!("at size {}, the foreseen count of the inputs' elements", workload.size);
                    return Error::check_limit(what, elements, MAX_ELEMENTS);
                }
                break;
            }
        }
        let Some(ms) = self.standing.predict_too_slow(&self.track, Contender::JavaScript, workload).await? else {
            return Ok(());
        };
        let what = format_args!("at size {}, the foreseen time of the function itself in ms", workload.size);
        Error::check_limit(what, ms.ceil() as u64, self.track.effort.function_limit_ms as u64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compare::jobs::Custom;

    fn posed(size: usize, elements: usize) -> Workload {
        Workload { custom: Some(Custom { least: 100, elements }), ..Workload::sort(size) }
    }

    #[test]
    fn memory_grows_as_it_has_and_at_least_with_the_size() {
        assert_eq!(foresee(&[posed(100, 30_000), posed(200, 120_000)], 1000), Some(posed(1000, 3_000_000)));
        assert_eq!(foresee(&[posed(100, 500), posed(200, 500)], 400), Some(posed(400, 1000)));
        assert_eq!(foresee(&[posed(100, 0)], 400), Some(posed(400, 0)));
        assert_eq!(foresee(&[Workload::sort(100)], 400), None);
    }

    #[test]
    fn a_custom_job_is_tried_at_the_doublings_of_its_least_size_and_at_its_greatest() {
        let sizes = |workloads: Vec<Workload>| Vec::from_iter(workloads.iter().map(|workload| workload.size));
        assert_eq!(sizes(posed(1000, 0).doublings()), [100, 200, 400, 800, 1000]);
        assert_eq!(sizes(posed(400, 0).doublings()), [100, 200, 400]);
        assert_eq!(sizes(posed(7, 0).doublings()), [7]);
        assert_eq!(
            sizes(std::iter::successors(posed(1000, 0).smaller(), Workload::smaller).collect()),
            [400, 200, 100]
        );
    }
}
