use crate::{samples::*, support::*};

pub const SAMPLE: &str = r#"{\rtf1\ansi{\fonttbl{\f0 Arial;}{\f1\fcharset2 Wingdings;}}{\colortbl;\red255\green255\blue255;}
{\info{\upr{\title ???}{\*\ud{\title \u1055?\u1083?\u1072?\u1085?}}}}{\footer Harbour Office, Pier 4\par}
{\upr{ansi}{\*\ud{\u955?}}} and {\cf1 white}\par
{\field{\*\fldinst FORMCHECKBOX{\*\formfield{\ffres25\ffdefres1}}}{\fldrslt}} by default, {\field{\*\fldinst FORMCHECKBOX{\*\formfield{\ffres0\ffdefres1}}}{\fldrslt}} cleared,
 {\field{\*\fldinst FORMDROPDOWN{\*\formfield{\ffres1{\*\ffl Tea}{\*\ffl Coffee}}}}{\fldrslt}}{\*\atnauthor Legal}{\v{\*\annotation Which kind?}}\par
{\listtext\f1 \'fc\tab}Pay {\mmath{\*\moMath{\mf{\mfPr{\mctrlPr}}{\mnum{\mr\mscr0 a+b}}{\mden{\i{\mr 2}}}}}{\mmathPict{\pict\picwgoal9000\pichgoal9000 00}}}\par
\trowd\trhdr\clvmgf\cellx1000\cellx3000\pard\intbl Ward\cell Staff\cell\row
\trowd\trhdr\clvmrg\cellx1000\cellx2010\cellx2990\pard\intbl\cell Nurses\cell Porters\cell\row
\trowd\clvmgf\cellx1000\cellx2000\cellx3000\pard\intbl North{\footnote Closed in May.}\cell 12\cell 3\cell\row
\pard\intbl\cell\itap2 Day\nestcell 4\nestcell{\*\nesttableprops\trowd\cellx5\cellx9\nestrow}{\nonesttables\par}
Night\nestcell 6\nestcell{\*\nesttableprops\trowd\cellx5\cellx9\nestrow}\pard\intbl\cell 2\cell\trowd\clvmrg\cellx1000\cellx2000\cellx3000\row
\pard Last{\shp{\*\shpinst{\sp{\sn wzDescription}{\sv A map of the pier}}{\sp{\sn fillColor}{\sv 255}}{\shptxt In a box\par}}{\shprslt In a box}} line\par}"#;

#[test]
fn fields_formulas_tables_and_shapes_read_as_in_word() {
    let document = document("a.rtf", SAMPLE);
    assert_eq!(
        outline(&document),
        [
            "λ and [hidden] white",
            "☑ by default, ☐ cleared, Coffee",
            "note: Comment by Legal: Which kind?",
            "- ✓ Pay (a+b)/2",
            "header: Ward | Staff Nurses | Staff Porters",
            "row: North [^1] | 12 | 3",
            "row: North [^1] | Day: 4; Night: 6 | 2",
            "note: [^1] Closed in May.",
            "Last line",
            "A map of the pier",
            "In a box",
            "note: Harbour Office, Pier 4",
        ]
    );
    assert_eq!((&*document.title, document.warnings.len()), ("План", 0));
}

fn with_object(class: &str, data: &[u8]) -> String {
    let counted = |bytes: &[u8]| [&(bytes.len() as u32).to_le_bytes(), bytes].concat();
    let stream =
        [vec![1, 5, 0, 0, 2, 0, 0, 0], counted(class.as_bytes()), vec![0; 8], counted(data)];
    let digits = String::from_iter(stream.concat().iter().map(|byte| format!("{byte:02x}")));
    format!(r"{{\rtf1 See {{\object{{\*\objdata {digits}}}{{\result a view}}}}\par}}")
}

#[test]
fn an_object_is_read_in_place_of_its_view() {
    let inner = zip(&docx_with(&paragraph("Bolts cost 4.")));
    assert_eq!(
        outline_of("a.rtf", with_object("Word.Document.12\0", &inner)),
        ["See", "## Word.Document.12", "Bolts cost 4."]
    );
    let equation = document("a.rtf", with_object("Equation.3\0", b"x"));
    assert_eq!(
        (outline(&equation), warnings(&equation)),
        (vec!["See [formula]".into()], vec!["unread-part"])
    );
    assert_eq!(outline_of("a.rtf", with_object("Link\0", b"")), ["See a view"]);
}
