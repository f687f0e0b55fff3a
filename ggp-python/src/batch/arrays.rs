//! The arrays that a batch gives, as bytes in the machine's order.

/// It keeps its buffers from step to step.
#[derive(Default)]
pub struct Arrays {
    pub observations: Vec<u8>,
    pub masks: Vec<u8>,
    pub movers: Vec<[u8; 4]>,
    pub rewards: Vec<[u8; 4]>,
    pub terminated: Vec<u8>,
    pub truncated: Vec<u8>,
    /// Empty unless they were asked for.
    pub final_observations: Vec<u8>,
}

impl Arrays {
    /// In the order of the fields of `ggp.Step`.
    pub fn bytes(&self) -> [&[u8]; 7] {
        let (movers, rewards) = (self.movers.as_flattened(), self.rewards.as_flattened());
        [&self.observations, &self.masks, movers, rewards, &self.terminated, &self.truncated, &self.final_observations]
    }

    pub fn clear(&mut self) {
        let Self { observations, masks, movers, rewards, terminated, truncated, final_observations } = self;
        [observations, masks, terminated, truncated, final_observations].into_iter().for_each(Vec::clear);
        [movers, rewards].into_iter().for_each(Vec::clear);
    }
}

/// Appends zeros, and returns them.
pub fn grow<T: Default + Clone>(items: &mut Vec<T>, count: usize) -> &mut [T] {
    let start = items.len();
    items.resize(start + count, T::default());
    &mut items[start..]
}
