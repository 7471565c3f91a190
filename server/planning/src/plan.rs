use crate::StateId;

/// Doing steps in order, with other edges in the gaps, in a graph that is only partly known.
/// Costs are never negative. A step's reward is what it would have cost undone.
#[derive(Debug, Clone, Default)]
pub struct Problem {
    pub states: usize,
    pub steps: Vec<StepCosts>,
    /// The edges that may fill a gap, as (from, to).
    pub edges: Vec<(StateId, StateId)>,
    /// What each edge in a gap costs: the penalty on length.
    pub gap: f32,
    /// What it costs to leave a known state for unknown ones.
    pub explore: f32,
}

#[derive(Debug, Clone, Default)]
pub struct StepCosts {
    pub skip: f32,
    /// What finding and doing the step in unknown states is expected to cost.
    pub unseen: f32,
    /// Its row of the step-by-edge matrix.
    pub choices: Vec<Choice>,
}

/// A way to do a step.
#[derive(Debug, Clone, Copy)]
pub struct Choice {
    pub from: StateId,
    /// `None` if it was never tried.
    pub to: Option<StateId>,
    pub cost: f32,
}

/// The cost of the best whole path from every (step, state) pair.
#[derive(Debug, Clone)]
pub struct Plan {
    known: Vec<Vec<f32>>,
    unknown: Vec<f32>,
}

impl Plan {
    /// Dynamic programming from the last step back, with shortest paths in the gaps.
    pub fn solve(problem: &Problem) -> Self {
        let count = problem.steps.len();
        let mut plan = Self {
            known: vec![vec![0.0; problem.states]; count + 1],
            unknown: vec![0.0; count + 1],
        };
        for (index, step) in problem.steps.iter().enumerate().rev() {
            plan.unknown[index] = plan.unknown[index + 1] + step.unseen.min(step.skip);
            let explore = problem.explore + plan.unknown[index];
            let mut costs: Vec<f32> =
                plan.known[index + 1].iter().map(|rest| explore.min(step.skip + rest)).collect();
            for choice in &step.choices {
                let cost = choice.cost + plan.remaining(index + 1, choice.to);
                costs[choice.from] = costs[choice.from].min(cost);
            }
            spread(&mut costs, problem);
            plan.known[index] = costs;
        }
        plan
    }

    /// What the steps from `step` on cost at best, starting in `state` or in an unknown one.
    pub fn remaining(&self, step: usize, state: Option<StateId>) -> f32 {
        let known = state.and_then(|state| self.known[step].get(state));
        known.copied().unwrap_or(self.unknown[step])
    }
}

fn spread(costs: &mut [f32], problem: &Problem) {
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &(from, to) in &problem.edges {
            if problem.gap + costs[to] < costs[from] {
                costs[from] = problem.gap + costs[to];
                changed = true;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_worse_match_wins_when_it_leads_to_the_next_step() {
        let choice = |from, to, cost| Choice { from, to: Some(to), cost };
        let step = |choices| StepCosts { skip: 9.0, unseen: 5.0, choices };
        let problem = Problem {
            states: 4,
            steps: vec![
                step(vec![choice(0, 1, 0.0), choice(0, 2, 1.0)]),
                step(vec![choice(3, 3, 0.0)]),
            ],
            edges: vec![(2, 3)],
            gap: 1.0,
            explore: 1.0,
        };
        let plan = Plan::solve(&problem);
        assert_eq!(plan.remaining(1, Some(1)), 6.0);
        assert_eq!(plan.remaining(0, Some(0)), 2.0);
    }

    /// Every path with at most `gaps` edges in each gap.
    fn brute_force(problem: &Problem, step: usize, state: Option<StateId>, gaps: usize) -> f32 {
        let Some(costs) = problem.steps.get(step) else { return 0.0 };
        let next = |state| brute_force(problem, step + 1, state, problem.states - 1);
        let Some(here) = state else { return costs.unseen.min(costs.skip) + next(None) };
        let explore = problem.explore + brute_force(problem, step, None, 0);
        let done = costs.choices.iter().filter(|c| c.from == here).map(|c| c.cost + next(c.to));
        let walked = (problem.edges.iter().filter(|edge| edge.0 == here && gaps > 0))
            .map(|edge| problem.gap + brute_force(problem, step, Some(edge.1), gaps - 1));
        done.chain(walked).fold(explore.min(costs.skip + next(state)), f32::min)
    }

    #[test]
    fn agrees_with_brute_force() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..100 {
            let mut problem = Problem { states: 4, gap: 1.0, explore: 2.0, ..Problem::default() };
            problem.edges = (0..4).map(|_| (random.usize(..4), random.usize(..4))).collect();
            for _ in 0..3 {
                let mut choice = || Choice {
                    from: random.usize(..4),
                    to: random.bool().then(|| random.usize(..4)),
                    cost: f32::from(random.u8(..4)),
                };
                let choices = vec![choice(), choice()];
                problem.steps.push(StepCosts { skip: 7.0, unseen: 4.0, choices });
            }
            assert_eq!(
                Plan::solve(&problem).remaining(0, Some(0)),
                brute_force(&problem, 0, Some(0), 3)
            );
        }
    }
}
