use crate::network::Network;

/// Gradient descent on a [`Network`], by Adam.
pub struct Trainer {
    pub network: Network,
    gradient: Vec<f32>,
    momentum: Vec<f32>,
    variance: Vec<f32>,
    steps: i32,
}

impl Trainer {
    pub fn new(inputs: usize, hidden: usize, outputs: usize, random: &mut fastrand::Rng) -> Self {
        let mut parameters = Vec::new();
        for (width, units) in [(inputs, hidden), (hidden, outputs)] {
            let range = (3.0 / width as f32).sqrt();
            for _ in 0..units {
                parameters.extend((0..width).map(|_| range * (2.0 * random.f32() - 1.0)));
                parameters.push(0.0);
            }
        }
        let zeros = vec![0.0; parameters.len()];
        Self {
            network: Network { inputs, hidden, outputs, parameters },
            gradient: zeros.clone(),
            momentum: zeros.clone(),
            variance: zeros,
            steps: 0,
        }
    }

    /// Adds one example. `slope` turns the outputs into the loss's derivative by each of them.
    pub fn learn(&mut self, input: &[f32], slope: impl FnOnce(&[f32]) -> Vec<f32>) {
        let network = &self.network;
        let hidden = network.hidden_layer(input);
        let slopes = slope(&network.output_layer(&hidden));
        let (first, second) = self.gradient.split_at_mut(network.first_layer_length());
        let weights = network.parameters[first.len()..].chunks_exact(hidden.len() + 1);
        let mut hidden_slopes = vec![0.0; hidden.len()];
        for ((row, weights), &slope) in
            second.chunks_exact_mut(hidden.len() + 1).zip(weights).zip(&slopes)
        {
            add_scaled(&mut hidden_slopes, weights, slope);
            add_scaled(row, &hidden, slope);
            row[hidden.len()] += slope;
        }
        for (unit, row) in first.chunks_exact_mut(input.len() + 1).enumerate() {
            if hidden[unit] > 0.0 {
                add_scaled(row, input, hidden_slopes[unit]);
                row[input.len()] += hidden_slopes[unit];
            }
        }
    }

    /// Applies the examples added since the last step.
    pub fn step(&mut self, rate: f32, decay: f32) {
        self.steps += 1;
        let warm = (1.0 - 0.999f32.powi(self.steps)).sqrt() / (1.0 - 0.9f32.powi(self.steps));
        let state = self.momentum.iter_mut().zip(&mut self.variance).zip(&mut self.gradient);
        for (parameter, ((momentum, variance), gradient)) in
            self.network.parameters.iter_mut().zip(state)
        {
            // The offset keeps an idle unit's state from sinking into slow, subnormal numbers.
            let gradient = std::mem::take(gradient) + 1e-12;
            *momentum = 0.9 * *momentum + 0.1 * gradient;
            *variance = 0.999 * *variance + 0.001 * gradient * gradient;
            *parameter -= rate * (warm * *momentum / (variance.sqrt() + 1e-6) + decay * *parameter);
        }
    }

    /// Makes every weight positive, so that more of any input never lowers an output.
    pub fn keep_monotone(&mut self) {
        let Network { inputs, hidden, .. } = self.network;
        let (first, second) = self.network.parameters.split_at_mut((inputs + 1) * hidden);
        for row in first.chunks_exact_mut(inputs + 1).chain(second.chunks_exact_mut(hidden + 1)) {
            let weights = row.len() - 1;
            row[..weights].iter_mut().for_each(|weight| *weight = weight.max(0.0));
        }
    }
}

fn add_scaled(sum: &mut [f32], values: &[f32], factor: f32) {
    sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn learns_exclusive_or_and_survives_saving() {
        let table = [([0.0, 0.0], 0.0), ([0.0, 1.0], 1.0), ([1.0, 0.0], 1.0), ([1.0, 1.0], 0.0)];
        let mut trainer = Trainer::new(2, 12, 1, &mut fastrand::Rng::with_seed(1));
        for _ in 0..500 {
            for (input, wanted) in table {
                trainer.learn(&input, |output| vec![output[0] - wanted]);
            }
            trainer.step(0.02, 0.0);
        }
        let network = Network::from_bytes(&trainer.network.to_bytes()).unwrap();
        assert!(
            table.iter().all(|(input, wanted)| (network.predict(input)[0] - wanted).abs() < 0.1)
        );
    }
}
