//! The forward pass of a Llama 2 model, on a checkpoint in llama2.c's format that stays in flash.

use libm::{expf, powf, sincosf, sqrtf};

/// No size in the header may be larger, so that no product of two overflows.
const LARGEST: usize = 1 << 15;

/// A kind of weight for every layer, one layer after another.
#[derive(Clone, Copy)]
struct Layered<'a> {
    all: &'a [f32],
    layer_len: usize,
}

impl<'a> Layered<'a> {
    fn of(self, layer: usize) -> &'a [f32] {
        &self.all[layer * self.layer_len..][..self.layer_len]
    }
}

pub struct Model<'a> {
    layers: usize,
    head_len: usize,
    /// The length of one token's keys, and of its values, in one layer.
    key_len: usize,
    embeddings: &'a [f32],
    /// The norm, and the query, key, value and output matrices.
    attention: [Layered<'a>; 5],
    /// The norm, and the gate, down and up matrices.
    feed_forward: [Layered<'a>; 4],
    final_norm: &'a [f32],
    classifier: &'a [f32],

    /// How many tokens have been read.
    position: usize,
    state: &'a mut [f32],
    normed: &'a mut [f32],
    query: &'a mut [f32],
    hidden: &'a mut [f32],
    /// One for each token that `cache` has room for.
    scores: &'a mut [f32],
    /// Keys and values, by layer and then by token.
    cache: &'a mut [f32],
}

impl<'a> Model<'a> {
    /// `None` if the checkpoint is malformed, or if `memory` is too small for its vectors.
    pub fn new(mut checkpoint: &'a [f32], mut memory: &'a mut [f32]) -> Option<Self> {
        let header = <[f32; 7]>::try_from(checkpoint.split_off(..7)?).ok()?.map(|word| word.to_bits() as i32);
        let sizes = header.map(|size| size.unsigned_abs() as usize);
        let [width, hidden_len, layers, heads, key_heads, vocab_size, context] = sizes;
        if !sizes.iter().all(|size| (1..=LARGEST).contains(size)) || width % (2 * heads) != 0 || heads % key_heads != 0
        {
            return None;
        }
        let (head_len, key_len) = (width / heads, width / heads * key_heads);

        let embeddings = checkpoint.split_off(..vocab_size * width)?;
        let mut take = |layer_len: usize| {
            Some(Layered { all: checkpoint.split_off(..layer_len.checked_mul(layers)?)?, layer_len })
        };
        let (square, narrow, wide) = (width * width, width * key_len, width * hidden_len);
        let attention = [take(width)?, take(square)?, take(narrow)?, take(narrow)?, take(square)?];
        let feed_forward = [take(width)?, take(wide)?, take(wide)?, take(wide)?];
        let final_norm = checkpoint.split_off(..width)?;
        // A negative vocabulary size announces a classifier of its own, after an unused table of rotations.
        let classifier =
            if header[5] < 0 { checkpoint.get(context * head_len..)?.get(..embeddings.len())? } else { embeddings };

        let mut take = |len| memory.split_off_mut(..len);
        let (state, normed, query, hidden) = (take(width)?, take(width)?, take(width)?, take(hidden_len)?);
        let tokens = context.min(memory.len() / (1 + 2 * layers * key_len));
        let (scores, cache) = memory.split_at_mut(tokens);
        Some(Self {
            layers,
            head_len,
            key_len,
            embeddings,
            attention,
            feed_forward,
            final_norm,
            classifier,
            position: 0,
            state,
            normed,
            query,
            hidden,
            scores,
            cache,
        })
    }

    pub fn vocab_size(&self) -> usize {
        self.embeddings.len() / self.state.len()
    }

    /// Reads one token, and returns the likeliest next one. `None` if the memory is full.
    pub fn predict(&mut self, id: u32) -> Option<u32> {
        if self.position == self.scores.len() {
            return None;
        }
        self.state.copy_from_slice(self.embeddings.chunks_exact(self.state.len()).nth(id as usize)?);
        for layer in 0..self.layers {
            self.attend(layer);
            self.feed_forward(layer);
        }
        self.position += 1;
        normalize(self.normed, self.state, self.final_norm);
        let logits = product(self.classifier, self.normed).zip(0..);
        logits.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, id)| id)
    }

    fn attend(&mut self, layer: usize) {
        let [norm, to_query, to_key, to_value, to_output] = self.attention.map(|weights| weights.of(layer));
        let (head_len, key_len, entry_len) = (self.head_len, self.key_len, 2 * self.key_len);
        let cache = &mut self.cache[layer * self.scores.len() * entry_len..][..(self.position + 1) * entry_len];
        let (key, value) = cache[self.position * entry_len..].split_at_mut(key_len);
        normalize(self.normed, self.state, norm);
        for (vector, matrix) in [(&mut *self.query, to_query), (&mut *key, to_key), (value, to_value)] {
            vector.iter_mut().zip(product(matrix, self.normed)).for_each(|(to, from)| *to = from);
        }
        rotate(self.query, head_len, self.position);
        rotate(key, head_len, self.position);

        let heads_per_key = self.query.len() / key_len;
        let scores = &mut self.scores[..=self.position];
        let mixed = self.normed.chunks_exact_mut(head_len);
        for (head, (query, mixed)) in self.query.chunks_exact(head_len).zip(mixed).enumerate() {
            let start = head / heads_per_key * head_len;
            for (score, entry) in scores.iter_mut().zip(cache.chunks_exact(entry_len)) {
                *score = dot(query, &entry[start..]) / sqrtf(head_len as f32);
            }
            softmax(scores);
            mixed.fill(0.0);
            for (score, entry) in scores.iter().zip(cache.chunks_exact(entry_len)) {
                add(mixed, entry[key_len + start..].iter().map(|value| score * value));
            }
        }
        add(self.state, product(to_output, self.normed));
    }

    fn feed_forward(&mut self, layer: usize) {
        let [norm, gate, down, up] = self.feed_forward.map(|weights| weights.of(layer));
        normalize(self.normed, self.state, norm);
        for (hidden, (gate, up)) in self.hidden.iter_mut().zip(product(gate, self.normed).zip(product(up, self.normed)))
        {
            *hidden = gate / (1.0 + expf(-gate)) * up;
        }
        add(self.state, product(down, self.hidden));
    }
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn product(matrix: &[f32], vector: &[f32]) -> impl Iterator<Item = f32> {
    matrix.chunks_exact(vector.len()).map(|row| dot(row, vector))
}

fn add(sums: &mut [f32], terms: impl Iterator<Item = f32>) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
}

/// Root-mean-square normalization.
fn normalize(normed: &mut [f32], vector: &[f32], weights: &[f32]) {
    let scale = 1.0 / sqrtf(dot(vector, vector) / vector.len() as f32 + 1e-5);
    for (normed, (value, weight)) in normed.iter_mut().zip(vector.iter().zip(weights)) {
        *normed = weight * (scale * value);
    }
}

/// Rotary position embedding.
fn rotate(vector: &mut [f32], head_len: usize, position: usize) {
    for (index, [x, y]) in vector.as_chunks_mut().0.iter_mut().enumerate() {
        let (sin, cos) = sincosf(position as f32 / powf(10_000.0, (2 * index % head_len) as f32 / head_len as f32));
        (*x, *y) = (*x * cos - *y * sin, *x * sin + *y * cos);
    }
}

fn softmax(scores: &mut [f32]) {
    let largest = scores.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    scores.iter_mut().for_each(|score| *score = expf(*score - largest));
    let total: f32 = scores.iter().sum();
    scores.iter_mut().for_each(|score| *score /= total);
}
