//! Verifies a barrier and its proof.
//!
//! Guarantee: `Ok` means that the blocks stand on free cells outside the sides, keep apart if they
//! must, and leave no path; and that each path of the proof needs a block of its own.
//!
//! Complexity: O(cells + moves of the paths).

use crate::error::{Error, Result};
use crate::plan::{BarrierJob, BarrierPlan, ProofPath};
use crate::warning::Warnings;
use crate::{Cell, Grid, Ground, Heading};

#[derive(Clone, Copy, Eq, PartialEq)]
enum Role {
    Wall,
    From,
    To,
    Between,
}

struct Scene {
    grid: Grid,
    roles: Vec<Role>,
    moves: &'static [Heading],
}

pub(super) fn replay(map: &Grid, plan: &mut BarrierPlan) -> Result<Warnings> {
    let scene = Scene::new(map, &plan.job)?;
    let blocked = scene.place(&plan.blocked, plan.job.spaced)?;
    scene.verify_cut(blocked)?;
    scene.verify_proof(&plan.paths)?;

    let (summary, proved) = (&mut plan.summary, plan.paths.len() as u64);
    summary.blocks = plan.blocked.len() as u64;
    // What spacing adds to the bound is proved by a search, of which a plan holds no record.
    summary.lower_bound = if plan.job.spaced { summary.lower_bound.max(proved) } else { proved };
    Ok(Warnings::default())
}

impl Scene {
    fn new(map: &Grid, job: &BarrierJob) -> Result<Self> {
        let grid = map.scaled(job.scale).map_err(Error::without_setting)?;
        let sides = job.from.mask(&grid).into_iter().zip(job.to.mask(&grid));
        let mut roles = Vec::with_capacity(grid.len());
        for (&ground, sides) in grid.ground.iter().zip(sides) {
            roles.push(match sides {
                _ if ground == Ground::Forbidden => Role::Wall,
                (true, false) => Role::From,
                (false, true) => Role::To,
                (false, false) => Role::Between,
                (true, true) => {
                    let cell = grid.cell(roles.len());
                    return Err(Error::rejected(format!("cell {cell} is in both sides")));
                }
            });
        }
        for (role, name) in [(Role::From, "from"), (Role::To, "to")] {
            if !roles.contains(&role) {
                return Err(Error::rejected(format!("the `{name}` side has no free cell")));
            }
        }
        let moves: &[_] =
            if job.monotone { &[Heading::East, Heading::South] } else { &Heading::ALL };
        Ok(Self { grid, roles, moves })
    }

    fn role(&self, cell: Cell) -> Role {
        if self.grid.is_free(cell) { self.roles[self.grid.index(cell)] } else { Role::Wall }
    }

    /// Returns whether each cell is blocked.
    fn place(&self, blocks: &[Cell], spaced: bool) -> Result<Vec<bool>> {
        let mut blocked = vec![false; self.grid.len()];
        for &block in blocks {
            let fault = |fault: &str| Err(Error::rejected(format!("block {block} {fault}")));
            match self.role(block) {
                Role::Wall => return fault("is not on a free cell"),
                Role::From | Role::To => return fault("is on one of the sides"),
                Role::Between if blocked[self.grid.index(block)] => {
                    return fault("is listed twice");
                }
                Role::Between => {}
            }
            let around = |at: u32| at.saturating_sub(1)..=at + 1;
            let touched = around(block.row())
                .flat_map(|row| around(block.col()).map(move |col| Cell::new(row, col)))
                .find(|&cell| spaced && self.grid.is_free(cell) && blocked[self.grid.index(cell)]);
            if let Some(other) = touched {
                return fault(&format!("touches block {other}"));
            }
            blocked[self.grid.index(block)] = true;
        }
        Ok(blocked)
    }

    fn verify_cut(&self, mut closed: Vec<bool>) -> Result<()> {
        let mut stack = Vec::new();
        for index in (0..self.roles.len()).filter(|&index| self.roles[index] == Role::From) {
            let start = self.grid.cell(index);
            stack.push(start);
            while let Some(cell) = stack.pop() {
                for next in self.moves.iter().map(|&heading| cell.step(heading)) {
                    match self.role(next) {
                        Role::To => {
                            let fault = format!("a path gets through from {start} to {next}");
                            return Err(Error::rejected(fault));
                        }
                        Role::Between if !closed[self.grid.index(next)] => {
                            closed[self.grid.index(next)] = true;
                            stack.push(next);
                        }
                        _ => {}
                    }
                }
            }
        }
        Ok(())
    }

    fn verify_proof(&self, paths: &[ProofPath]) -> Result<()> {
        let mut taken = vec![false; self.grid.len()];
        for (number, ProofPath(path)) in (1_u64..).zip(paths) {
            let fault = |fault| Err(Error::rejected(format!("path {number} of the proof {fault}")));
            let mut cell = path.start;
            if self.role(cell) != Role::From {
                return fault(format!("starts at {cell}, outside the `from` side"));
            }
            for &heading in &path.moves {
                if !self.moves.contains(&heading) {
                    return fault(format!("goes up or left from {cell}"));
                }
                cell = cell.step(heading);
                match self.role(cell) {
                    Role::Wall => return fault(format!("leaves the free cells at {cell}")),
                    Role::Between if std::mem::replace(&mut taken[self.grid.index(cell)], true) => {
                        return fault(format!("enters {cell}, which a path has already used"));
                    }
                    _ => {}
                }
            }
            if self.role(cell) != Role::To {
                return fault(format!("ends at {cell}, outside the `to` side"));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::{ErrorKind, Grid, Plan, check};

    /// Checks a right plan with the value at `pointer` replaced, and returns its lower bound.
    fn checked(pointer: &str, value: Value) -> Result<f64, String> {
        let mut plan = json!({
            "format": 1,
            "job": {"kind": "block", "units": "cells", "scale": 1, "monotone": true, "spaced": false,
                    "from": [[[0, 0], [0, 0]]], "to": [[[2, 2], [2, 2]]]},
            "blocked": [[0, 1], [1, 0]],
            "paths": [{"start": [0, 0], "moves": "EESS"}, {"start": [0, 0], "moves": "SSEE"}],
            "summary": {"blocks": 2, "lower_bound": 2},
        });
        *plan.pointer_mut(pointer).unwrap() = value;
        let plan = Plan::from_json(&plan.to_string()).unwrap();
        let verdict = check(&Grid::sketch("... .#. ...").into(), &plan);
        verdict.map(|plan| plan.summary().lower_bound()).map_err(|error| {
            assert_eq!(error.kind(), ErrorKind::Rejected);
            error.to_string()
        })
    }

    #[test]
    fn an_unspaced_bound_is_what_the_paths_prove() {
        assert_eq!(checked("/blocked", json!([[0, 2], [2, 0], [1, 0]])), Ok(2.0));
        assert_eq!(checked("/paths", json!([{"start": [0, 0], "moves": "EESS"}])), Ok(1.0));
        assert_eq!(checked("/paths", json!([])), Ok(0.0));
        assert_eq!(checked("/summary/lower_bound", json!(9)), Ok(2.0));
    }

    #[test]
    fn each_fault_is_named() {
        for (pointer, value, fault) in [
            ("/blocked", json!([[0, 1]]), "a path gets through from 0,0 to 2,2"),
            ("/blocked/1", json!([1, 1]), "block 1,1 is not on a free cell"),
            ("/blocked/1", json!([u32::MAX, 0]), "is not on a free cell"),
            ("/blocked/1", json!([2, 2]), "block 2,2 is on one of the sides"),
            ("/blocked/1", json!([0, 1]), "block 0,1 is listed twice"),
            ("/job/spaced", json!(true), "block 1,0 touches block 0,1"),
            ("/job/to/0/0", json!([0, 0]), "cell 0,0 is in both sides"),
            ("/job/to", json!([[[1, 1], [1, 1]]]), "the `to` side has no free cell"),
            ("/paths/1/start", json!([1, 0]), "path 2 of the proof starts at 1,0"),
            ("/paths/1/moves", json!("SNS"), "goes up or left from 1,0"),
            ("/paths/1/moves", json!("SESE"), "leaves the free cells at 1,1"),
            ("/paths/1/moves", json!("EESS"), "enters 0,1, which a path has already used"),
            ("/paths/1/moves", json!("SSE"), "ends at 2,1, outside the `to` side"),
        ] {
            let message = checked(pointer, value).unwrap_err();
            assert!(message.contains(fault), "{message}");
        }
    }
}
