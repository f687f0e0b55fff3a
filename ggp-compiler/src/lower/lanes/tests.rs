//! The sampler, over every value of its random bits.

use ggp_core::Rng;

use super::sampler::{choose, random_bits};
use crate::lower::circuit::tests::run;
use crate::lower::circuit::{Circuit, Netlist, Output, Signal, Table};

/// How many of all random fractions choose each move, and how many fractions there are.
fn choices(legal: &[bool]) -> (Vec<u32>, u32) {
    let (count, bits, mut circuit) = (legal.len(), random_bits(legal.len()), Circuit::new());
    let inputs: Vec<Signal> = (0..count).map(|slot| circuit.input(slot, !0)).collect();
    let mut random = count..;
    let choice = choose(&mut circuit, &inputs, |circuit| circuit.input(random.next().unwrap(), !0));
    let first = count + bits;
    let width = choice.columns.len();
    let chosen = (0..count).map(|bit| circuit.and([choice.rows[bit / width], choice.columns[bit % width]]));
    let signals = chosen.collect::<Vec<_>>().into_iter().chain([choice.any]);
    let outputs: Vec<Output> =
        signals.zip(first..).map(|(signal, slot)| Output { slot, signal, replaces: None }).collect();
    let mut free = first + outputs.len();
    let [kernel] = Netlist::from(circuit).schedule([&outputs], &mut Table::default(), &mut free);

    let mut frame: Vec<u64> = legal.iter().map(|&legal| u64::from(legal).wrapping_neg()).collect();
    frame.resize(free, 0);
    let mut times = vec![0; count];
    for base in (0..1_u64 << bits).step_by(64) {
        (0..bits).for_each(|bit| frame[count + bit] = (0..64).map(|lane| ((base + lane) >> bit & 1) << lane).sum());
        run(&kernel, &mut frame);
        assert_eq!(frame[first + count], u64::from(legal.contains(&true)).wrapping_neg());
        let (chosen, any) = (&frame[first..first + count], frame[first + count]);
        assert_eq!(chosen.iter().fold(0, |all, lanes| all | lanes) & any, any, "every lane has a move");
        times.iter_mut().zip(chosen).for_each(|(times, lanes)| *times += (lanes & any).count_ones());
    }
    (times, 1 << bits)
}

#[test]
fn each_legal_move_gets_an_equal_share_of_the_random_fractions() {
    let mut rng = Rng::new(1);
    for count in (1..=20).chain([33, 64, 100]) {
        for density in [0.0, 0.2, 0.6, 1.0] {
            let legal: Vec<bool> = (0..count).map(|_| rng.fraction() < density).collect();
            let (times, fractions) = choices(&legal);
            let moves = legal.iter().filter(|&&legal| legal).count() as u32;
            assert_eq!(times.iter().sum::<u32>(), fractions.min(moves * fractions), "{legal:?}");
            for (&times, &legal) in times.iter().zip(&legal) {
                let fair = if legal { fractions / moves..=fractions.div_ceil(moves) } else { 0..=0 };
                assert!(fair.contains(&times), "{times} of {fractions} for one of {moves} among {count}");
            }
        }
    }
}
