//! What a network learns from: states, each with its turn and with a target for each output.

pub(super) struct Examples {
    states: Vec<u64>,
    turns: Vec<u8>,
    targets: Vec<f32>,
    words: usize,
    outputs: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Example<'a> {
    pub state: &'a [u64],
    pub turn: u8,
    pub targets: &'a [f32],
}

impl Examples {
    pub fn new(words: usize, outputs: usize) -> Self {
        Self { states: Vec::new(), turns: Vec::new(), targets: Vec::new(), words, outputs }
    }

    /// Gives all that it has, and is left empty.
    pub fn take(&mut self) -> Self {
        std::mem::replace(self, Self::new(self.words, self.outputs))
    }

    pub fn bytes_each(&self) -> usize {
        self.words * size_of::<u64>() + size_of::<u8>() + self.outputs * size_of::<f32>()
    }

    pub fn len(&self) -> usize {
        self.turns.len()
    }

    #[inline(always)]
    pub fn get(&self, at: usize) -> Example<'_> {
        Example {
            state: &self.states[at * self.words..][..self.words],
            turn: self.turns[at],
            targets: &self.targets[at * self.outputs..][..self.outputs],
        }
    }

    pub fn targets_mut(&mut self, at: usize) -> &mut [f32] {
        &mut self.targets[at * self.outputs..][..self.outputs]
    }

    /// Replaces the example at a place, or adds one after the last. Targets past the outputs are dropped.
    pub fn put(&mut self, at: usize, Example { state, turn, targets }: Example<'_>) {
        let targets = &targets[..self.outputs];
        if at == self.len() {
            self.states.extend_from_slice(state);
            self.turns.push(turn);
            self.targets.extend_from_slice(targets);
        } else {
            self.states[at * self.words..][..self.words].copy_from_slice(state);
            self.turns[at] = turn;
            self.targets_mut(at).copy_from_slice(targets);
        }
    }
}
