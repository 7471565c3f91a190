//! A network with one hidden layer, which serves both the scorer and the icon recogniser.

/// Each row of a layer is one unit's weights, then its bias.
#[derive(Debug, Clone, PartialEq)]
pub struct Network {
    pub(crate) inputs: usize,
    pub(crate) hidden: usize,
    pub(crate) outputs: usize,
    pub(crate) parameters: Vec<f32>,
}

impl Network {
    /// Three sizes and then the parameters, each in four little-endian bytes.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (sizes, parameters) = bytes.as_chunks::<4>().0.split_first_chunk::<3>()?;
        let [inputs, hidden, outputs] = sizes.map(|size| u32::from_le_bytes(size) as usize);
        let parameters: Vec<f32> = parameters.iter().copied().map(f32::from_le_bytes).collect();
        (parameters.len() == (inputs + 1) * hidden + (hidden + 1) * outputs).then_some(Self {
            inputs,
            hidden,
            outputs,
            parameters,
        })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let sizes = [self.inputs, self.hidden, self.outputs].map(|it| (it as u32).to_le_bytes());
        sizes
            .into_iter()
            .chain(self.parameters.iter().map(|it| it.to_le_bytes()))
            .flatten()
            .collect()
    }

    pub fn predict(&self, input: &[f32]) -> Vec<f32> {
        self.output_layer(&self.hidden_layer(input))
    }

    pub(crate) fn hidden_layer(&self, input: &[f32]) -> Vec<f32> {
        layer(&self.parameters[..self.first_layer_length()], input).map(|it| it.max(0.0)).collect()
    }

    pub(crate) fn output_layer(&self, hidden: &[f32]) -> Vec<f32> {
        layer(&self.parameters[self.first_layer_length()..], hidden).collect()
    }

    pub(crate) fn first_layer_length(&self) -> usize {
        (self.inputs + 1) * self.hidden
    }
}

fn layer(rows: &[f32], input: &[f32]) -> impl Iterator<Item = f32> {
    rows.chunks_exact(input.len() + 1).map(|row| row[input.len()] + dot(&row[..input.len()], input))
}

/// Sums in eight lanes, which the compiler may then do at once.
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut lanes = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..8 {
            lanes[lane] += a[lane] * b[lane];
        }
    }
    lanes.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}

pub fn softmax(logits: &[f32]) -> Vec<f32> {
    let highest = logits.iter().copied().fold(f32::MIN, f32::max);
    let shares: Vec<f32> = logits.iter().map(|logit| (logit - highest).exp()).collect();
    let total: f32 = shares.iter().sum();
    shares.iter().map(|share| share / total).collect()
}
