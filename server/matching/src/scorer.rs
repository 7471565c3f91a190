use crate::features::Evidence;

pub(crate) fn score(it: &Evidence, _with_models: bool) -> f32 {
    if it.opposed {
        return 0.0;
    }
    let named = [
        0.95 * it.label + 0.02 * it.text,
        0.88 * it.stand_in,
        0.7 * it.identifier.max(it.icon),
        0.8 * it.child,
        0.85 * it.caption,
        0.25 * it.surroundings,
        0.65 * (it.own_coverage + it.joint_coverage).powi(2),
        0.95 * it.embedding,
    ];
    let named = named.into_iter().fold(0.0, f32::max);
    let fit = 0.5 * it.kind + 0.5 * it.place + 0.5 * it.cross_encoder + 0.1 * it.interactive;
    named + fit.clamp(-1.0, 1.0) * if fit > 0.0 { named * (1.0 - named) } else { 0.3 * named }
}
