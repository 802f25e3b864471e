//! A minimum cut by Dinic's maximum flow, for choosing between two labels at every node.

/// Nodes that each stay or switch, with costs on single nodes and on pairs.
pub(super) struct Choice {
    /// What switching costs each node more than staying; then its unused supply or demand.
    excess: Vec<i32>,
    /// For each node, its arcs. Arc `a ^ 1` is the reverse of arc `a`.
    arcs: Vec<Vec<u32>>,
    heads: Vec<u32>,
    room: Vec<i32>,
}

const UNSEEN: u32 = u32::MAX;

impl Choice {
    pub fn new(nodes: usize) -> Self {
        let arcs = vec![Vec::new(); nodes];
        Self { excess: vec![0; nodes], arcs, heads: Vec::new(), room: Vec::new() }
    }

    /// `cost` is what switching `node` costs more than staying.
    pub fn add_single(&mut self, node: usize, cost: i32) {
        self.excess[node] += cost;
    }

    /// The pair costs `neither` if both stay, `only_a` or `only_b` if one switches, and 0 if both
    /// do. `neither` must not exceed the sum of the other two.
    pub fn add_pair(&mut self, (a, b): (usize, usize), neither: i32, only_a: i32, only_b: i32) {
        // The cost of staying is shared out so that neither arc's room is negative.
        let share = neither.min(only_b);
        self.excess[a] -= share;
        self.excess[b] -= neither - share;
        for (from, to, room) in [(a, b, only_b - share), (b, a, only_a - (neither - share))] {
            self.arcs[from].push(self.heads.len() as u32);
            self.heads.push(to as u32);
            self.room.push(room.max(0));
        }
    }

    /// Which nodes switch in a cheapest choice; as few as may be.
    pub fn solve(mut self) -> Vec<bool> {
        loop {
            let levels = self.levels();
            let sources =
                (0..levels.len()).filter(|&at| self.excess[at] > 0 && levels[at] != UNSEEN);
            let sources: Vec<_> = sources.collect();
            if sources.is_empty() {
                return levels.iter().map(|&level| level != UNSEEN).collect();
            }
            let mut tried = vec![0; levels.len()];
            for source in sources {
                while self.excess[source] > 0 && self.augment(source, &levels, &mut tried) {}
            }
        }
    }

    /// Each node's distance to a node with demand, along arcs with room.
    fn levels(&self) -> Vec<u32> {
        let mut levels: Vec<_> =
            self.excess.iter().map(|&e| if e < 0 { 0 } else { UNSEEN }).collect();
        let mut queue: Vec<_> = (0..levels.len()).filter(|&node| levels[node] == 0).collect();
        let mut next = 0;
        while let Some(&node) = queue.get(next) {
            next += 1;
            for &arc in &self.arcs[node] {
                let tail = self.heads[arc as usize] as usize;
                if levels[tail] == UNSEEN && self.room[arc as usize ^ 1] > 0 {
                    levels[tail] = levels[node] + 1;
                    queue.push(tail);
                }
            }
        }
        levels
    }

    /// Sends flow down the levels to a node with demand, if a way is left.
    fn augment(&mut self, source: usize, levels: &[u32], tried: &mut [usize]) -> bool {
        let (mut path, mut node): (Vec<usize>, _) = (Vec::new(), source);
        while self.excess[node] >= 0 {
            match self.arcs[node].get(tried[node]).map(|&arc| arc as usize) {
                Some(arc)
                    if self.room[arc] > 0 && levels[self.heads[arc] as usize] < levels[node] =>
                {
                    path.push(arc);
                    node = self.heads[arc] as usize;
                }
                Some(_) => tried[node] += 1,
                None => {
                    let Some(arc) = path.pop() else { return false };
                    node = self.heads[arc ^ 1] as usize;
                    tried[node] += 1;
                }
            }
        }
        let ends = self.excess[source].min(-self.excess[node]);
        let flow = path.iter().map(|&arc| self.room[arc]).fold(ends, i32::min);
        for arc in path {
            self.room[arc] -= flow;
            self.room[arc ^ 1] += flow;
        }
        self.excess[source] -= flow;
        self.excess[node] += flow;
        true
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::Choice;
    use crate::search::Rng;

    #[test]
    fn the_choice_is_as_cheap_as_the_best_of_all() {
        const NODES: usize = 8;
        let mut rng = Rng::seed_from_u64(0);
        for _ in 0..300 {
            let singles = [(); NODES].map(|()| rng.random_range(-20..20));
            let pairs = [(); 12].map(|()| {
                let a = rng.random_range(0..NODES);
                let (only_a, only_b) = (rng.random_range(0..10), rng.random_range(0..10));
                let costs = [rng.random_range(0..=only_a + only_b), only_a, only_b, 0];
                (a, (a + rng.random_range(1..NODES)) % NODES, costs)
            });
            let cost = |set: usize| {
                let alone =
                    (0..NODES).filter(|node| set >> node & 1 == 1).map(|node| singles[node]);
                let paired = pairs.map(|(a, b, costs)| costs[(set >> a & 1) + 2 * (set >> b & 1)]);
                alone.chain(paired).sum::<i32>()
            };
            let mut choice = Choice::new(NODES);
            (0..NODES).for_each(|node| choice.add_single(node, singles[node]));
            pairs.iter().for_each(|&(a, b, c)| choice.add_pair((a, b), c[0], c[1], c[2]));
            let set = choice.solve().iter().rev().fold(0, |set, &bit| set << 1 | usize::from(bit));
            assert_eq!(Some(cost(set)), (0..1 << NODES).map(cost).min());
        }
    }
}
