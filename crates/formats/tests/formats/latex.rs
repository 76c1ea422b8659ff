use crate::support::*;

pub const PAPER: &str = r#"\documentclass[11pt]{article}
\usepackage[margin=2cm]{geometry}
\newcommand{\site}{Z\"urich}
\newcommand{\dose}[2][mg]{#2~#1}
\title{Barley\thanks{Funded.}}
\author{Ana Li\\Farm Road \and Bo Berg}
\begin{document}
\maketitle
\section{Results}\label{results}
% The yield was 61 percent.
At \site{} it rose to \textbf{74\%} with \dose{5}% not 6
\footnote{See \cite[p.~3]{lab}.}, as Table~\ref{yield} and \eqref{mean} show.
\begin{equation}\label{mean} m = \frac{a+b}{2} \end{equation}

\begin{enumerate}
  \item Sow.
  \begin{enumerate} \item Early. \end{enumerate}
  \item Reap.
\end{enumerate}
\begin{table}[ht]\centering
\begin{tabular}{l@{ }lrr} \toprule
  & & \multicolumn{2}{c}{Yield} \\ \cmidrule(lr){3-4}
  Site & Crop & 2023 & 2024 \\ \midrule
  \multirow{2}{*}{Bern} & Oats \& rye & 5 & $\mathbf{6.5}$ \\[2pt]
  & Barley & & 7 \\ \bottomrule
\end{tabular}
\caption{Tonnes a hectare}\label{yield}
\end{table}
\begin{verbatim}
100% \raw
\end{verbatim}
\begin{thebibliography}{9} \bibitem{lab} Lab report. \end{thebibliography}
\end{document}
Old draft."#;

#[test]
fn a_paper_reads_as_it_is_typeset() {
    let document = document("paper", PAPER);
    assert_eq!(
        outline(&document),
        [
            "# Barley [^1]",
            "note: [^1] Funded.",
            "Ana Li\nFarm Road; Bo Berg",
            "## 1 Results",
            "At Zürich it rose to 74% with 5 mg [^2], as Table 1 and (1) show.\nm = (a+b)/2 (1)",
            "note: [^2] See [1, p. 3].",
            "- 1. Sow.",
            "-- (a) Early.",
            "- 2. Reap.",
            "Table 1: Tonnes a hectare",
            "header: Site | Crop | Yield 2023 | Yield 2024",
            "row: Bern | Oats & rye | 5 | 6.5",
            "row: Bern | Barley |  | 7",
            "code: 100% \\raw",
            "## References",
            "- [1] Lab report.",
        ]
    );
    let lines = [3, 4, 7, 12, 13].map(|block| document.blocks[block].place.lines.unwrap());
    assert_eq!(lines, [(9, 9), (11, 13), (17, 17), (25, 25), (30, 30)]);
    assert_eq!((&*document.title, document.author.as_deref()), ("Barley", Some("Ana Li; Bo Berg")));
    assert_eq!(document.warnings, []);
}

#[test]
fn commands_become_what_they_set() {
    for (source, shown) in [
        (
            r#"Stra\ss e, Fran\c{c}ois, \v Simon, na\"\i ve, {\'E}cole, \o{}l"#,
            "Straße, François, Šimon, naïve, École, øl",
        ),
        (
            r"``A''---1--2, \$5 \#3 a\_b \texttt{--force} \verb|50% x|",
            "“A”—1–2, $5 #3 a_b --force 50% x",
        ),
        (r"in \sout{30}45 days", "in ~~30~~ 45 days"),
        (
            r"10\textsuperscript{6} H\textsubscript{2}O $10^{-3}$ m$^2$ 20$^\circ$C",
            "10⁶ H₂O 10⁻³ m² 20°C",
        ),
        (
            r"\href{https://example.org/a%20b#c}{Open} \url{https://example.org/~a}",
            "Open <https://example.org/a%20b#c> https://example.org/~a",
        ),
        (
            r"\SI{50}{\micro\gram\per\kilo\gram}, $\qty{3e8}{m/s}$, \num{12}",
            "50 µg/kg, 3 × 10⁸ m/s, 12",
        ),
        (
            r"a\iffalse b\fi{} \newif\ifdraft\ifdraft c\else d\fi \begin{comment}e\end{comment}",
            "a d",
        ),
        (r"\def\p#1{<#1>}\let\q\p\DeclareMathOperator{\tr}{tr}\q{\p{x}} $\tr A$", "<<x>> tr A"),
        (r"\newenvironment{rule}[1]{Rule #1:}{}\begin{rule}{7} Stop.\end{rule}", "Rule 7: Stop."),
        (r"\newacronym{eu}{EU}{European Union}\gls{eu}, \gls{eu}", "European Union (EU), EU"),
        (r"\textcolor{red}{Hot}\vspace{2mm}\hspace*{1em}\entry{2019}{2021}", "Hot 2019 2021"),
        (r"\includegraphics[width=2cm, alt={A map, north up}]{map}", "A map, north up"),
        (r"\iffalse \ifentrytype{a}{b} \fi\parindent=0pt Kept \iffalse too", "Kept too"),
        (r"$\Gamma^2 = 1{,}000\,\mathrm{kg} \text{ if $x>0$}$", "Γ² = 1,000 kg if x > 0"),
        ("It costs $5 in all.", "It costs $5 in all."),
    ] {
        assert_eq!(outline_of("a.tex", source), [shown]);
    }
    assert_eq!(outline_of("a.tex", "One % a\n\nTwo\n% b\nthree"), ["One", "Two three"]);
}

#[test]
fn a_long_table_has_its_header_once() {
    let source = r"\begin{longtable}{ll} Part & Days \\ \endfirsthead Part & Days \\ \endhead continued \\ \endfoot
        Bolt & 5 \\ Nut & 6 \\ \end{longtable}";
    assert_eq!(
        outline_of("a.tex", source),
        ["header: Part | Days", "row: Bolt | 5", "row: Nut | 6"]
    );
}

#[test]
fn what_is_not_read_is_named_and_no_number_is_made_up() {
    let source = r"\begin{document}\section{One}\input{methods}\section{Later} By \company, see \ref{far}.\end{document}";
    let document = document("a.tex", source);
    assert_eq!(outline(&document), ["## 1 One", "## Later", "By , see [far]."]);
    assert!(document.warnings[0].message.contains("methods.tex"));
    assert!(document.warnings[1].message.contains("\\company"));
}

#[test]
fn macros_and_nesting_are_bounded() {
    // Unoptimised frames are far larger. tests/node/reader.test.js tries the stack of the module.
    let thread = std::thread::Builder::new().stack_size(32 << 20);
    thread.spawn(read_endless_macros_and_deep_nesting).unwrap().join().unwrap();
}

fn read_endless_macros_and_deep_nesting() {
    let looping = document("a.tex", r"\def\a{x\a}\def\x{\y}\def\y{\x}\a\x Text");
    assert_eq!((outline(&looping), warnings(&looping)), (vec!["Text".into()], vec!["unread-part"]));
    let growing = format!(r"\def\a#1{{{}}}{}x{}", "#1".repeat(50), r"\a{".repeat(8), "}".repeat(8));
    assert_eq!(failure("a.tex", growing).code, "too-large");
    for opener in
        [r"\textbf{", r"\footnote{", r"\begin{tabular}{l}", r"\begin{quote}", r"\section{"]
    {
        assert_eq!(failure("a.tex", opener.repeat(1000)).code, "too-deep", "{opener}");
    }
    for (opener, closer) in [
        ("{", "}"),
        (r"\sqrt", ""),
        (r"\hat ", ""),
        ("x^{", "}"),
        (r"\left(", r"\right)"),
        (r"\frac1", ""),
    ] {
        for depth in [20, 45, 90, 1000] {
            let source = format!("${} x{}$", opener.repeat(depth), closer.repeat(depth));
            assert!(!outline_of("a.tex", source).is_empty());
        }
    }
}
