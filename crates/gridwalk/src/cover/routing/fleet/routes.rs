//! Trips as chains of links between ports, so that a task comes or goes in constant time.
//!
//! A node is a task's port, or one of the two anchors of a trip, which are numbered after the
//! ports. Chains have no direction: a trip is read off from its first anchor.

use super::{Fleet, Score, Shares};
use crate::cover::routing::{Costs, Port, Trip};

pub(super) type Node = u32;

const NOWHERE: u32 = u32::MAX;

/// The place of a trip in a robot's day. A spare one holds no task.
pub(super) struct Slot {
    pub robot: usize,
    pub budget: i64,
    pub cost: i64,
    pub tasks: u32,
    /// Whether it is left out of the plan while it holds no task.
    pub optional: bool,
    from: Port,
    to: Option<Port>,
}

/// The far end of a link, and the cost of the transit.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub to: Node,
    pub cost: i64,
}

/// A change, with what it takes to undo it.
enum Change {
    Added { task: usize, bridge: i64 },
    Removed { task: usize, links: [Link; 2] },
}

pub(super) struct Routes<'a, C> {
    pub fleet: &'a Fleet<'a, C>,
    pub slots: Vec<Slot>,
    /// The cost of each robot.
    pub loads: Vec<i64>,
    /// The trips that the plan holds.
    pub trips: usize,
    /// The value of the tasks that no trip holds.
    pub left: i64,
    /// The sum of the squares of the trips' costs.
    pub squares: f64,
    tasks: usize,
    links: Vec<Link>,
    /// By task, and then by trip for its anchors.
    slot_of: Vec<u32>,
    journal: Vec<Change>,
}

impl<'a, C: Costs> Routes<'a, C> {
    /// A trip that is over its budget sheds tasks until it fits.
    pub fn new(fleet: &'a Fleet<'a, C>, trips: &[Vec<Trip>]) -> Self {
        let tasks = fleet.costs.tasks();
        let mut routes = Self {
            fleet,
            slots: Vec::new(),
            loads: vec![0; trips.len()],
            trips: 0,
            left: fleet.values.iter().sum(),
            squares: 0.0,
            tasks,
            links: vec![Link { to: NOWHERE, cost: 0 }; 2 * tasks],
            slot_of: vec![NOWHERE; tasks],
            journal: Vec::new(),
        };
        let unplaced = tasks - trips.iter().flatten().map(Vec::len).sum::<usize>();
        for (robot, trips) in trips.iter().enumerate() {
            let ports = fleet.robots[robot];
            let spares = (2 + trips.len() / 8 + unplaced).min(fleet.most_trips() - trips.len());
            let (first, later) = trips.split_first().expect("every robot has a trip");
            if later.is_empty() && ports.finish != Some(ports.dock) {
                routes.open(robot, true, ports.finish, first);
                continue;
            }
            routes.open(robot, true, Some(ports.dock), first);
            (0..spares).for_each(|_| routes.open(robot, false, Some(ports.dock), &[]));
            for (number, trip) in (1..).zip(later) {
                let to = if number == later.len() { ports.finish } else { Some(ports.dock) };
                routes.open(robot, false, to, trip);
            }
        }
        routes.commit();
        routes
    }

    fn open(&mut self, robot: usize, first: bool, to: Option<Port>, trip: &[Port]) {
        let (slot, ports) = (self.slots.len(), self.fleet.robots[robot]);
        let from = if first { ports.start } else { ports.dock };
        let optional = !first && to.is_none_or(|to| to == from);
        let budget = self.fleet.budget(robot, usize::from(!first));
        self.slots.push(Slot { robot, budget, cost: 0, tasks: 0, optional, from, to });
        self.slot_of.push(slot as u32);
        self.trips += usize::from(!optional);
        let [head, tail] = self.anchors(slot);
        let cost = self.fleet.way(from, to);
        self.links.extend([Link { to: tail, cost }, Link { to: head, cost }]);
        self.charge(slot, cost);
        for &port in trip {
            self.add(port, self.link(tail).to);
        }
        while self.slots[slot].cost > budget && self.slots[slot].tasks > 0 {
            self.remove(self.link(tail).to as usize / 2);
        }
    }

    pub fn score(&self) -> Score {
        Score::new(self.left, &self.loads, self.trips)
    }

    pub fn anchors(&self, slot: usize) -> [Node; 2] {
        let head = 2 * (self.tasks + slot) as Node;
        [head, head + 1]
    }

    pub fn is_anchor(&self, node: Node) -> bool {
        node as usize >= 2 * self.tasks
    }

    /// The trip that holds a node.
    pub fn slot(&self, node: Node) -> Option<usize> {
        Some(self.slot_of[node as usize / 2]).filter(|&slot| slot != NOWHERE).map(|s| s as usize)
    }

    pub fn link(&self, node: Node) -> Link {
        self.links[node as usize]
    }

    /// The cost of a link between two nodes, whether or not it exists.
    pub fn transit(&self, a: Node, b: Node) -> i64 {
        if !self.is_anchor(a.max(b)) {
            return self.fleet.costs.transit(a, b);
        }
        let place = |node: Node| match (node as usize / 2).checked_sub(self.tasks) {
            None => Some(node),
            Some(slot) if node.is_multiple_of(2) => Some(self.slots[slot].from),
            Some(slot) => self.slots[slot].to,
        };
        place(a).map_or(0, |from| self.fleet.way(from, place(b)))
    }

    /// The same, if it is less than `limit`.
    pub fn transit_below(&self, a: Node, b: Node, limit: i64) -> Option<i64> {
        if self.is_anchor(a.max(b)) {
            return Some(self.transit(a, b)).filter(|&cost| cost < limit);
        }
        self.fleet.costs.transit_below(a, b, limit)
    }

    /// Puts the task of `port` into the link at `node`, with `port` next to `node`.
    pub fn add(&mut self, port: Port, node: Node) {
        let old = self.link(node);
        let mut links = [(port, node), (port ^ 1, old.to)]
            .map(|(port, to)| Link { to, cost: self.transit(to, port) });
        links.rotate_left(port as usize % 2);
        self.attach(port as usize / 2, links);
        self.journal.push(Change::Added { task: port as usize / 2, bridge: old.cost });
    }

    /// Takes a task out of its trip, and returns a node of the link that closes the gap.
    pub fn remove(&mut self, task: usize) -> Node {
        let links = [self.links[2 * task], self.links[2 * task + 1]];
        self.detach(task, self.transit(links[0].to, links[1].to));
        self.journal.push(Change::Removed { task, links });
        links[0].to
    }

    /// Keeps the changes since the last commit.
    pub fn commit(&mut self) {
        self.journal.clear();
    }

    /// Undoes the changes since the last commit.
    pub fn revert(&mut self) {
        while let Some(change) = self.journal.pop() {
            match change {
                Change::Added { task, bridge } => self.detach(task, bridge),
                Change::Removed { task, links } => self.attach(task, links),
            }
        }
    }

    fn attach(&mut self, task: usize, links: [Link; 2]) {
        let slot = self.slot_of[links[0].to as usize / 2] as usize;
        let detour = links[0].cost + links[1].cost - self.link(links[0].to).cost;
        for (port, link) in (2 * task as Node..).zip(links) {
            self.join(port, link.to, link.cost);
        }
        self.slot_of[task] = slot as u32;
        self.trips += usize::from(self.slots[slot].optional && self.slots[slot].tasks == 0);
        self.slots[slot].tasks += 1;
        self.left -= self.fleet.values[task];
        self.charge(slot, detour + self.fleet.costs.service(task));
    }

    fn detach(&mut self, task: usize, bridge: i64) {
        let slot = std::mem::replace(&mut self.slot_of[task], NOWHERE) as usize;
        let (a, b) = (self.links[2 * task], self.links[2 * task + 1]);
        self.join(a.to, b.to, bridge);
        self.slots[slot].tasks -= 1;
        self.trips -= usize::from(self.slots[slot].optional && self.slots[slot].tasks == 0);
        self.left += self.fleet.values[task];
        self.charge(slot, bridge - a.cost - b.cost - self.fleet.costs.service(task));
    }

    fn join(&mut self, a: Node, b: Node, cost: i64) {
        self.links[a as usize] = Link { to: b, cost };
        self.links[b as usize] = Link { to: a, cost };
    }

    fn charge(&mut self, slot: usize, cost: i64) {
        let slot = &mut self.slots[slot];
        self.squares += cost as f64 * (2 * slot.cost + cost) as f64;
        slot.cost += cost;
        self.loads[slot.robot] += cost;
    }

    /// Copies all that [`shares`](Self::shares) needs to read the present trips later.
    pub fn save(&self, saved: &mut Vec<Node>) {
        saved.clear();
        saved.extend(self.links.iter().map(|link| link.to));
    }

    pub fn shares(&self, saved: &[Node]) -> Shares {
        let mut trips = vec![Vec::<Trip>::new(); self.loads.len()];
        let mut placed = vec![false; self.tasks];
        for (number, slot) in self.slots.iter().enumerate() {
            let onward = |node: Node| Some(saved[node as usize]).filter(|&n| !self.is_anchor(n));
            let first = onward(self.anchors(number)[0]);
            let trip: Trip = std::iter::successors(first, |&port| onward(port ^ 1)).collect();
            trip.iter().for_each(|&port| placed[port as usize / 2] = true);
            let earlier = &mut trips[slot.robot];
            if !(trip.is_empty() && (slot.optional || self.can_finish(slot.robot, earlier))) {
                earlier.push(trip);
            }
        }
        Shares { trips, left: (0..self.tasks).filter(|&task| !placed[task]).collect() }
    }

    /// Whether the last of these trips can go on to the robot's end in place of its dock.
    fn can_finish(&self, robot: usize, trips: &[Trip]) -> bool {
        let (fleet, ports) = (self.fleet, self.fleet.robots[robot]);
        trips.split_last().is_some_and(|(last, before)| {
            let from = if before.is_empty() { ports.start } else { ports.dock };
            let by_dock =
                fleet.trip_cost(from, last, Some(ports.dock)) + fleet.way(ports.dock, ports.finish);
            fleet.trip_cost(from, last, ports.finish)
                <= fleet.budget(robot, before.len()).min(by_dock)
        })
    }
}
