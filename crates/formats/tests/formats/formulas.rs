//! A formula reads the same in every format.

use crate::{samples::docx_with, support::*};

/// Expands `mi:x` to an element, for short fixtures.
fn mathml(short: &str) -> String {
    let piece = |word: &str| match word.split_once(':') {
        Some((name, text)) => format!("<{name}>{text}</{name}>"),
        None => word.to_owned(),
    };
    format!("<math>{}</math>", String::from_iter(short.split(' ').map(piece)))
}

/// Expands `f{ num{ 1 } }` to Office Math.
fn office(short: &str) -> String {
    let (mut xml, mut open) = (String::new(), Vec::new());
    for word in short.split(' ') {
        xml += &match word.strip_suffix('{') {
            Some(name) => {
                open.push(name);
                format!("<m:{name}>")
            }
            None if word == "}" => format!("</m:{}>", open.pop().unwrap()),
            None => format!("<m:r><m:t>{word}</m:t></m:r>"),
        };
    }
    format!("<w:p><m:oMath>{xml}</m:oMath></w:p>")
}

#[test]
fn mathml_and_office_math_agree() {
    let cases = [
        (
            "R = (a+b)/2",
            "mi:R mo:= <mfrac><mrow> mi:a mo:+ mi:b </mrow> mn:2 </mfrac>",
            "R= f{ num{ a+b } den{ 2 } }",
        ),
        ("1 1/2", "mn:1 <mfrac> mn:1 mn:2 </mfrac>", "1 f{ num{ 1 } den{ 2 } }"),
        ("(1/2)x", "<mfrac> mn:1 mn:2 </mfrac> mi:x", "f{ num{ 1 } den{ 2 } } x"),
        ("1/(2a)", "<mfrac> mn:1 <mrow> mn:2 mi:a </mrow></mfrac>", "f{ num{ 1 } den{ 2a } }"),
        ("√1.5 x", "<msqrt> mn:1.5 </msqrt> mi:x", "rad{ e{ 1 . 5 } } x"),
        (
            "∛(x+1)",
            "<mroot><mrow> mi:x mo:+ mn:1 </mrow> mn:3 </mroot>",
            "rad{ deg{ 3 } e{ x+1 } }",
        ),
        ("x^n y", "<msup> mi:x mi:n </msup> mi:y", "sSup{ e{ x } sup{ n } } y"),
        (
            "2^(2³)",
            "<msup> mn:2 <msup> mn:2 mn:3 </msup></msup>",
            "sSup{ e{ 2 } sup{ sSup{ e{ 2 } sup{ 3 } } } }",
        ),
        (
            "∫_(t=0)¹ t",
            "<msubsup> mo:∫ <mrow> mi:t mo:= mn:0 </mrow> mn:1 </msubsup> mi:t",
            "nary{ sub{ t=0 } sup{ 1 } e{ t } }",
        ),
        ("sin x", "mi:sin mo:\u{2061} mi:x", "func{ fName{ sin } e{ x } }"),
        (
            "¹⁴C",
            "<mmultiscripts> mi:C <mprescripts/><none/> mn:14 </mmultiscripts>",
            "sPre{ sup{ 14 } e{ C } }",
        ),
        (
            "(1, 2; 3, 4)",
            "<mfenced><mtable><mtr> mtd:1 mtd:2 </mtr><mtr> mtd:3 mtd:4 </mtr></mtable></mfenced>",
            "d{ e{ m{ mr{ e{ 1 } e{ 2 } } mr{ e{ 3 } e{ 4 } } } } }",
        ),
    ];
    for (expected, web, word) in cases {
        assert_eq!(outline_of("a.html", format!("<!doctype html>{}", mathml(web))), [expected]);
        assert_eq!(outline_of("a.docx", zip(&docx_with(&office(word)))), [expected]);
    }
}

#[test]
fn a_formula_that_a_page_holds_twice_is_read_once() {
    let math = mathml("<semantics><msup> mn:10 mn:6 </msup> annotation:10^6 </semantics>");
    for typeset in [
        format!(
            "<span class=katex><span class=katex-mathml>{math}</span><span class=katex-html aria-hidden=true>106</span></span>"
        ),
        format!(
            "<mjx-container><svg></svg><mjx-assistive-mml>{math}</mjx-assistive-mml></mjx-container>"
        ),
        format!(
            "<span class=MathJax><nobr>106</nobr><span>{math}</span></span><script type=math/tex>10^6</script>"
        ),
        format!(
            "<span class=mwe-math-element><span style=display:none>{math}</span><img alt='10^6'></span>"
        ),
    ] {
        assert_eq!(
            outline_of("a.html", format!("<!doctype html><p>Up to {typeset}, or more")),
            ["Up to 10⁶, or more"]
        );
    }
    let untypeset = "<!doctype html><p>Up to <script type=math/tex>10^6</script>.";
    assert_eq!(outline_of("a.html", untypeset), ["Up to 10^6."]);
}
