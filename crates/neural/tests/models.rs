//! Tokenizers, windows and model files, on a tiny BERT with made-up weights.

use citelet_document::Result;
use citelet_neural::*;
use safetensors::{Dtype, tensor::TensorView};
use serde_json::{Value, json};
use std::{cell::RefCell, rc::Rc};

const WORDS: [&str; 14] =
    ["[UNK]", "[CLS]", "[SEP]", "a", "b", "c", "pere", "##s", "[", "]", "sep", "新", "query", ":"];
const WIDTH: usize = 16;

fn tokenizer_json() -> Value {
    let vocab: serde_json::Map<_, _> =
        WORDS.iter().zip(0..).map(|(&word, id)| (word.into(), json!(id))).collect();
    json!({
        "truncation": { "max_length": 4, "strategy": "LongestFirst", "stride": 0 },
        "padding": { "strategy": { "Fixed": 8 }, "direction": "Right", "pad_id": 0, "pad_type_id": 0, "pad_token": "[UNK]" },
        "added_tokens": [{ "id": 2, "content": "[SEP]", "single_word": false, "lstrip": false, "rstrip": false, "normalized": false, "special": true }],
        "normalizer": { "type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true, "lowercase": true },
        "pre_tokenizer": { "type": "BertPreTokenizer" },
        "post_processor": { "type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2] },
        "model": { "type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100, "vocab": vocab },
    })
}

fn tokenizer() -> Box<dyn Tokenizer> {
    Box::new(BertTokenizer::new(&tokenizer_json().to_string()).unwrap())
}

fn config() -> Value {
    json!({ "model_type": "bert", "hidden_size": WIDTH, "intermediate_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2 })
}

fn shapes() -> Vec<(String, Vec<usize>)> {
    let tables = [("word", WORDS.len()), ("position", 24), ("token_type", 2)];
    let mut shapes: Vec<_> = tables
        .map(|(name, rows)| {
            (format!("bert.embeddings.{name}_embeddings.weight"), vec![rows, WIDTH])
        })
        .into();
    let mut add = |name: &str, shape: &[usize]| {
        shapes.push((format!("{name}.weight"), shape.into()));
        shapes.push((format!("{name}.bias"), shape[..1].into()));
    };
    add("bert.embeddings.LayerNorm", &[WIDTH]);
    add("bert.pooler.dense", &[WIDTH, WIDTH]);
    add("classifier", &[1, WIDTH]);
    for layer in 0..2 {
        let mut add =
            |name: &str, shape: &[usize]| add(&format!("bert.encoder.layer.{layer}.{name}"), shape);
        for name in ["self.query", "self.key", "self.value", "output.dense"] {
            add(&format!("attention.{name}"), &[WIDTH, WIDTH]);
        }
        add("attention.output.LayerNorm", &[WIDTH]);
        add("intermediate.dense", &[32, WIDTH]);
        add("output.dense", &[WIDTH, 32]);
        add("output.LayerNorm", &[WIDTH]);
    }
    shapes
}

fn checkpoint(dtype: Dtype) -> Vec<u8> {
    let mut count = 0.0_f64;
    let mut next = |offset: f32| {
        count += 1.0;
        let value = offset + (count * count).sin() as f32 * 0.4;
        match dtype {
            Dtype::F16 => half::f16::from_f32(value).to_le_bytes().to_vec(),
            Dtype::BF16 => half::bf16::from_f32(value).to_le_bytes().to_vec(),
            _ => value.to_le_bytes().to_vec(),
        }
    };
    let shapes = shapes();
    let data: Vec<Vec<u8>> = (shapes.iter())
        .map(|(name, shape)| {
            let offset = f32::from(name.ends_with("Norm.weight"));
            (0..shape.iter().product()).flat_map(|_| next(offset)).collect()
        })
        .collect();
    let views = shapes
        .iter()
        .zip(&data)
        .map(|((name, shape), data)| (name, TensorView::new(dtype, shape.clone(), data).unwrap()));
    safetensors::serialize(views, None).unwrap()
}

fn encoder(config: &Value, file: Vec<u8>) -> Result<Encoder> {
    Encoder::new(&config.to_string(), &Weights::parse(Format::Safetensors, file)?)
}

fn states(file: Vec<u8>, first_only: bool) -> Vec<f32> {
    let input = Input { ids: vec![1, 3, 6, 7, 2], types: vec![0, 0, 0, 1, 1], unattended: 0 };
    encoder(&config(), file).unwrap().run(&input, first_only).unwrap().0.to_vec()
}

#[test]
fn both_tokenizers_give_the_same_uncut_tokens() {
    let any = AnyTokenizer::new(&tokenizer_json().to_string()).unwrap();
    for tokenizer in [&*tokenizer(), &any] {
        assert_eq!(
            tokenizer.tokens("A b\u{0}\tPe\u{300}res 新a zzz").unwrap(),
            [3, 4, 6, 7, 11, 3, 0]
        );
        assert_eq!(tokenizer.tokens("a [SEP]").unwrap(), [3, 8, 10, 9], "a special token is text");
        assert!(tokenizer.tokens(" \n").unwrap().is_empty());
        let types: Vec<u32> =
            tokenizer.template(true).unwrap().0.iter().map(|[_, kind]| *kind).collect();
        assert_eq!(types, [0, 0, 0, 1, 1]);
    }
}

#[test]
fn the_small_tokenizer_declines_what_it_would_get_wrong() {
    for (pointer, value) in [
        ("/added_tokens/0/special", json!(false)),
        ("/pre_tokenizer/type", json!("Whitespace")),
        ("/normalizer/type", json!("Lowercase")),
        ("/normalizer", Value::Null),
        ("/model/type", json!("WordLevel")),
    ] {
        let mut file = tokenizer_json();
        *file.pointer_mut(pointer).unwrap() = value;
        assert!(BertTokenizer::new(&file.to_string()).is_none(), "{pointer}");
    }
}

/// Keeps the windows that it is given. A token's state is its id, one-hot.
struct Recorder(Rc<RefCell<Vec<Vec<u32>>>>, Vec<f32>);

impl Runtime for Recorder {
    fn max_tokens(&self) -> usize {
        8
    }

    fn run(&mut self, input: &Input, _: bool) -> Result<(&[f32], usize)> {
        self.0.borrow_mut().push(input.ids.clone());
        self.1 =
            input.ids.iter().flat_map(|&id| (0..16).map(move |i| f32::from(i == id))).collect();
        Ok((&self.1, 16))
    }
}

#[test]
fn a_long_text_is_read_whole_in_even_windows_that_each_have_the_prefix() {
    let seen = Rc::default();
    let runtime = Box::new(Recorder(Rc::clone(&seen), Vec::new()));
    let mut embedder = Embedder::new(tokenizer(), runtime, Pooling::Mean, 256).unwrap();
    let vector = embedder.embed("query: ", "a a a a b b b b c").unwrap();
    assert_eq!(
        *seen.borrow(),
        [[1, 12, 13, 3, 3, 3, 2], [1, 12, 13, 3, 4, 4, 2], [1, 12, 13, 4, 4, 5, 2]]
    );
    assert!((vector[3] / vector[5] - 4.0).abs() < 1e-5, "every token counts alike");

    assert!(embedder.embed("", "").is_ok());
    assert_eq!(embedder.embed("a a a a a a", "b").unwrap_err().code, "model-invalid");
}

#[test]
fn cls_pooling_takes_the_first_token() {
    let runtime = Box::new(Recorder(Rc::default(), Vec::new()));
    let vector =
        Embedder::new(tokenizer(), runtime, Pooling::Cls, 8).unwrap().embed("", "a b").unwrap();
    assert_eq!(vector[..5], [0.0, 1.0, 0.0, 0.0, 0.0]);
}

#[test]
fn skipping_the_last_layer_of_later_tokens_leaves_the_first_unchanged() {
    assert_eq!(
        states(checkpoint(Dtype::F32), true),
        states(checkpoint(Dtype::F32), false)[..WIDTH]
    );
}

#[test]
fn every_encoding_of_a_checkpoint_gives_the_same_states() {
    let expected = states(checkpoint(Dtype::F32), false);
    let prepared = quantize(checkpoint(Dtype::F32)).unwrap();
    assert_eq!(states(prepared.clone(), false), expected);
    assert_eq!(states(quantize(prepared).unwrap(), false), expected);
    for dtype in [Dtype::F16, Dtype::BF16] {
        let found = states(checkpoint(dtype), false);
        assert!(found.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 0.1), "{dtype}");
    }
}

#[test]
fn a_long_passage_scores_as_its_best_window() {
    let weights = Weights::parse(Format::Safetensors, checkpoint(Dtype::F32)).unwrap();
    let mut reranker = Reranker::new(tokenizer(), &config().to_string(), &weights, 512).unwrap();
    let halves = ["a ".repeat(20), "b ".repeat(20)];
    let [first, second] = halves.each_ref().map(|half| reranker.score("c", half).unwrap());
    assert_ne!(first, second);
    assert_eq!(reranker.score("c", &halves.concat()).unwrap(), first.max(second));
    assert!(reranker.score(&"c ".repeat(500), "").is_ok());
}

#[test]
fn other_architectures_are_told_apart_from_damage() {
    let code = |config: &Value, file| encoder(config, file).err().unwrap().code;
    for (key, value, expected) in [
        ("model_type", json!("mpnet"), "model-unsupported"),
        ("hidden_act", json!("relu"), "model-unsupported"),
        ("num_attention_heads", json!(0), "model-unsupported"),
        ("num_attention_heads", json!(4), "model-unsupported"),
        ("num_hidden_layers", json!(3), "model-unsupported"),
        ("hidden_size", json!(32), "model-invalid"),
    ] {
        let mut config = config();
        config[key] = value;
        assert_eq!(code(&config, checkpoint(Dtype::F32)), expected, "{key}");
    }
    for length in [0, 7, 100, 9000] {
        let cut = checkpoint(Dtype::F32)[..length].to_vec();
        assert_eq!(code(&config(), cut.clone()), "model-invalid");
        assert_eq!(Weights::parse(Format::Onnx, cut).err().unwrap().code, "model-invalid");
    }
    let unknown = Input { ids: vec![99], types: vec![0], unattended: 0 };
    assert!(encoder(&config(), checkpoint(Dtype::F32)).unwrap().run(&unknown, false).is_err());
}

#[test]
fn unattended_tokens_change_no_other_state_however_many_they_are() {
    let mut encoder = encoder(&config(), checkpoint(Dtype::F32)).unwrap();
    let mut run = |masks: &[u32], unattended| {
        let ids = [&[1, 3, 2], masks].concat();
        let input = Input { types: vec![0; ids.len()], ids, unattended };
        encoder.run(&input, false).unwrap().0.to_vec()
    };
    let (alone, padded) = (run(&[], 0), run(&[4; 8], 8));
    assert_eq!(padded[..alone.len()], alone);
    assert_ne!(run(&[4; 8], 0)[..alone.len()], alone);
    let others = run(&[5, 5, 5, 5, 5, 5, 5, 4], 8);
    assert_eq!(others[10 * WIDTH..], padded[10 * WIDTH..]);
}
