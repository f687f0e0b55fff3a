//! Every agent and search, on bundled games and on random ones whose values are worked out by brute force.

mod contract;
mod depth_first;
mod graph;
mod hidden;
mod hints;
mod lanes;
mod learned;
mod logical;
mod mcts;
mod odd_games;
mod own_terms;
mod policies;
mod predictor;
mod proofs;
mod registry;
mod repeated;
mod self_play;
mod settings;
mod shortfalls;
mod signature;
mod simulation;
mod solver;
mod strength;
mod support;
mod trained;
mod uncertainty;
