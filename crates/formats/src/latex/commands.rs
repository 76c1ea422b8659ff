//! The commands within a paragraph.

use super::{math, page::Page, scanner::Scanner, symbols};
use crate::{clean::is_one_of, runs::Script};
use citelet_document::Result;

/// Commands that set no text, by how many arguments they take.
const SILENT: [&str; 4] = [
    "maketitle tableofcontents listoffigures listoftables titlepage centering raggedright raggedleft noindent indent \
     bf it em rm sf sc sl bfseries itshape rmfamily sffamily scshape slshape upshape mdseries normalfont boldmath \
     tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge selectfont relax protect xspace \
     ignorespaces unskip leavevmode strut sloppy fussy frenchspacing nobreak allowbreak nolinebreak nopagebreak \
     hline toprule midrule bottomrule addlinespace endhead endfirsthead endfoot endlastfoot arraybackslash hrule \
     makeatletter makeatother begingroup endgroup bgroup egroup frontmatter mainmatter backmatter phantomsection \
     printindex makeindex printglossaries printglossary pause onecolumn singlespacing onehalfspacing doublespacing \
     FloatBarrier tightlist nonumber notag qed qedhere balance else global long IEEEpeerreviewmaketitle makecvtitle \
     null string linenumbers twocolumn flushleft lstlistoflistings listofalgorithms singlespace doublespace - / @ !",
    "vspace pagestyle thispagestyle pagenumbering bibliographystyle index glossary color pagecolor cellcolor rowcolor \
     columncolor arrayrulecolor phantom hphantom vphantom usepackage documentclass RequirePackage hypersetup geometry \
     newgeometry graphicspath captionsetup lstset tikzset sisetup pgfplotsset selectlanguage nocite cline hhline noalign \
     linespread setstretch enlargethispage markright stepcounter refstepcounter newcounter newlength urlstyle fontfamily \
     fontseries fontshape theoremstyle setlist hyphenation typeout addvspace usetikzlibrary fancyhf addbibresource",
    "setlength addtolength settowidth addtocounter fontsize markboth rule numberwithin addtocontents colorlet pdfbookmark",
    "addcontentsline definecolor specialrule rowcolors",
];
/// Commands whose last argument is text, by how many others come before it.
const WRAPPERS: [&str; 3] = [
    "textbf textit emph text textrm textsf textsc textsl textup textmd textnormal underline uline mbox fbox hbox makebox \
     framebox shortstack makecell thead hl alert centerline hyperref added nolinkurl",
    "textcolor colorbox parbox raisebox rotatebox scalebox hyperlink hypertarget foreignlanguage adjustbox",
    "resizebox fcolorbox",
];
const SPACES: &str = "quad qquad enspace enskip thinspace space hfill hfil dotfill hrulefill newblock break sep , ; : >";
impl<'a> Page<'a> {
    pub(super) fn command(&mut self, scanner: &mut Scanner<'a>) -> Result<()> {
        let name = scanner.command();
        let is_word = name.starts_with(|c: char| c.is_ascii_alphabetic());
        if let Some(text) =
            symbols::accented(name, scanner).or_else(|| symbols::text(name).map(String::from))
        {
            if is_word && symbols::text(name).is_some() {
                scanner.skip_spaces();
            }
            self.add(&text, name);
            return Ok(());
        }
        let is_starred = (is_word || name == "\\") && scanner.skip("*");
        if is_word && self.structure(name, is_starred, scanner)?
            || self.styled(name, scanner)?
            || self.reference(name, scanner)?
        {
            return Ok(());
        }
        match name {
            "(" => self.delimited_formula("\\)", scanner),
            "[" => self.delimited_formula("\\]", scanner),
            "ensuremath" => self.add_formula(scanner.argument()),
            "\\" | "newline" | "linebreak" => {
                scanner.skip_length_option();
                self.break_line();
            }
            "and" | "And" | "AND" => self.runs.push_plain("; "),
            "hspace" => {
                scanner.argument();
                self.space();
            }
            "vskip" | "hskip" => {
                scanner.skip_length();
                self.space();
            }
            // A setting, as in `\parindent=0pt`.
            _ if scanner.rest.starts_with(|c: char| c.is_ascii_digit() || "=-".contains(c))
                && is_word
                && scanner.skip_length() => {}
            "kern" | "parindent" | "parskip" | "itemsep" | "tabcolsep" | "baselineskip" => {
                scanner.skip_length();
            }
            "char" | "symbol" => self.add(&String::from_iter(symbols::by_code(scanner)), name),
            "cmidrule" => {
                scanner.option();
                scanner.bracketed("(", b')');
                scanner.argument();
            }
            "ding" => self.add(symbols::dingbat(scanner.argument()), name),
            "nicefrac" | "sfrac" => {
                let (above, below) =
                    (self.line_of(scanner.argument())?, self.line_of(scanner.argument())?);
                self.runs.push_formula(&format!("{above}/{below}"));
            }
            _ if name.trim().is_empty() || is_one_of(name, SPACES) => self.space(),
            _ => self.other(name, scanner)?,
        }
        Ok(())
    }

    /// Of an unknown command, the arguments are most likely text.
    fn other(&mut self, name: &'a str, scanner: &mut Scanner<'a>) -> Result<()> {
        if let Some(count) = SILENT.iter().position(|names| is_one_of(name, names)) {
            if count > 0 {
                scanner.skip_arguments(count)
            } else {
                scanner.skip_length_option()
            }
            return Ok(());
        }
        if let Some(count) = WRAPPERS.iter().position(|names| is_one_of(name, names)) {
            scanner.skip_arguments(count);
            return self.set(scanner.argument());
        }
        scanner.bracketed("<", b'>');
        let mut count = 0;
        while scanner.rest.starts_with(['{', '['])
            || (count > 0 && scanner.rest.trim_start().starts_with('{'))
        {
            let Some(argument) = scanner.group().or_else(|| {
                scanner.option().map(|text| if text.contains('=') { "" } else { text })
            }) else {
                break;
            };
            if count > 0 {
                self.space();
            }
            count += usize::from(!argument.is_empty());
            self.set(argument)?;
        }
        if count == 0
            && name.starts_with(char::is_alphabetic)
            && !name.contains('@')
            && !name.starts_with("if")
        {
            match math::sign(name) {
                Some(sign) => self.add(&sign, name),
                None => drop(self.unread.commands.insert(format!("\\{name}"))),
            }
        }
        Ok(())
    }

    /// Returns whether the command is one that gives text a style.
    fn styled(&mut self, name: &'a str, scanner: &mut Scanner<'a>) -> Result<bool> {
        let outer = (self.style, self.is_typed);
        match name {
            "tt" | "ttfamily" => {
                self.is_typed = true;
                return Ok(true);
            }
            "texttt" => self.is_typed = true,
            "textsuperscript" | "up" | "inst" | "tnote" => self.style.script = Script::Raised,
            "textsubscript" => self.style.script = Script::Lowered,
            "sout" | "st" | "xout" | "cancel" | "deleted" | "DIFdel" | "DIFdelFL" => {
                self.style.is_struck = true
            }
            "replaced" => {
                scanner.option();
                let new = scanner.argument();
                self.styled("deleted", scanner)?;
                return self.set(new).map(|()| true);
            }
            "enquote" => {
                let quoted = self.text_of(scanner.argument())?;
                self.add(&format!("“{quoted}”"), name);
                return Ok(true);
            }
            "texorpdfstring" | "IEEEPARstart" | "lettrine" => {
                scanner.option();
                let (first, second) = (scanner.argument(), scanner.argument());
                self.set(first)?;
                return self.set(if name == "texorpdfstring" { "" } else { second }).map(|()| true);
            }
            "verb" | "lstinline" | "mintinline" => {
                if name != "verb" {
                    scanner.skip_arguments(usize::from(name == "mintinline"));
                }
                let code = scanner.delimited();
                self.add(code, code);
                return Ok(true);
            }
            _ => return Ok(false),
        }
        scanner.option();
        self.set(scanner.argument())?;
        (self.style, self.is_typed) = outer;
        Ok(true)
    }
}
