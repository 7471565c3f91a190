//! Weighs the evidence with a small trained network, none of whose weights is negative.

use std::sync::LazyLock;

use crate::{features::Evidence, network::Network};

pub(crate) const INPUTS: usize = 19;
/// Above this, more evidence adds less and less, so that scores keep their order below 1.
const KNEE: f32 = 0.8;

static WITH_MODELS: LazyLock<Network> =
    LazyLock::new(|| load(include_bytes!("../weights/scorer.bin")));
static LEXICAL: LazyLock<Network> =
    LazyLock::new(|| load(include_bytes!("../weights/scorer-lexical.bin")));

fn load(bytes: &[u8]) -> Network {
    Network::from_bytes(bytes).filter(|it| it.inputs == INPUTS).expect("the weights fit the inputs")
}

pub(crate) fn committed(with_models: bool) -> &'static Network {
    if with_models { &WITH_MODELS } else { &LEXICAL }
}

pub(crate) fn score(network: &Network, evidence: &Evidence) -> f32 {
    if evidence.opposed {
        return 0.0;
    }
    match network.predict(&inputs(evidence))[0] {
        output if output <= KNEE => output.max(0.0),
        output => KNEE + (1.0 - KNEE) * ((output - KNEE) / (1.0 - KNEE)).tanh(),
    }
}

/// The network's output that gives this score.
pub(crate) fn output_for(score: f32) -> f32 {
    match score {
        1.0.. => f32::INFINITY,
        ..=KNEE => score,
        _ => KNEE + (1.0 - KNEE) * ((score - KNEE) / (1.0 - KNEE)).atanh(),
    }
}

pub(crate) fn inputs(it: &Evidence) -> [f32; INPUTS] {
    let named = it.label.max(it.embedding);
    let best = [it.identifier, it.icon, it.stand_in, it.child, it.caption]
        .into_iter()
        .fold(named, f32::max);
    [
        f32::from(it.label == 1.0),
        it.label,
        it.text,
        it.identifier,
        it.icon,
        it.stand_in,
        it.child,
        it.caption,
        it.surroundings,
        it.own_coverage,
        it.joint_coverage,
        f32::from(it.leads),
        it.embedding,
        it.cross_encoder,
        named,
        best,
        // These say which of several fitting candidates is meant, and nothing about the others.
        it.kind * best,
        it.place * best,
        it.interactive * best,
    ]
}
