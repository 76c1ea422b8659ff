//! `wasm-bindgen --target web`, without that command's test runner and web server, which take
//! minutes to compile. Its version must be that of `wasm-bindgen`.

mod panics;

use std::{env, error::Error};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().collect();
    let [_, input, name, profile, out] = &arguments[..] else {
        Err("Usage: WASM NAME PROFILE OUT_DIR")?
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(input).out_name(name).web(true)?.typescript(true);
    bindgen.omit_default_module_path(true).remove_name_section(true).remove_producers_section(true);
    let mut output = bindgen.generate_output()?;
    if profile == "small" {
        panics::trap_at_once(output.wasm_mut());
    }
    Ok(output.emit(out)?)
}
