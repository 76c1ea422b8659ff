//! The groups that hold something other than the text around them.

use crate::tree::{NodeId, ROOT};

/// Where a group's text goes.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Destination {
    #[default]
    Story,
    Label,
    Title,
    Author,
    CommentAuthor,
    Fonts,
    Colours,
    Styles,
    Instruction,
    /// A choice of a drop-down list.
    Entry,
    Math(NodeId),
    Data,
    PropertyName,
    Description,
    /// Its text is not wanted, but groups within it may be.
    Nowhere,
}

/// What is gathered until its group ends.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Note,
    Comment,
    Margin,
    TextBox,
    Field,
    Math,
    Picture,
    Object,
    Description,
}

pub enum Group {
    Skipped,
    /// It changes nothing, though a star says that it may be skipped.
    Transparent,
    Text(Destination),
    Part(Part),
}

impl Part {
    pub fn is_story(self) -> bool {
        matches!(self, Self::Note | Self::Comment | Self::Margin | Self::TextBox)
    }

    pub fn destination(self) -> Option<Destination> {
        Some(match self {
            Self::Field => return None,
            Self::Math => Destination::Math(ROOT),
            Self::Picture | Self::Object => Destination::Data,
            Self::Description => Destination::Description,
            _ => Destination::Story,
        })
    }
}

/// The kind of group that a control word starts, if it starts one.
pub fn started_by(word: &str) -> Option<Group> {
    Some(match word {
        // Besides tables of definitions, these are copies for programs that know less.
        "nonshppict" | "shprslt" | "nonesttables" | "mmathPict" | "xe" | "tc" | "listtable"
        | "listoverridetable" | "pn" => Group::Skipped,
        "shppict" | "shpinst" | "picprop" | "do" | "ud" | "formfield" | "nesttableprops" => {
            Group::Transparent
        }
        "fonttbl" => Group::Text(Destination::Fonts),
        "colortbl" => Group::Text(Destination::Colours),
        "stylesheet" => Group::Text(Destination::Styles),
        "info" | "sp" => Group::Text(Destination::Nowhere),
        "title" => Group::Text(Destination::Title),
        "author" => Group::Text(Destination::Author),
        "atnauthor" => Group::Text(Destination::CommentAuthor),
        "listtext" | "pntext" => Group::Text(Destination::Label),
        "fldinst" => Group::Text(Destination::Instruction),
        "ffl" => Group::Text(Destination::Entry),
        "sn" => Group::Text(Destination::PropertyName),
        "footnote" => Group::Part(Part::Note),
        "annotation" => Group::Part(Part::Comment),
        "header" | "headerl" | "headerr" | "headerf" | "footer" | "footerl" | "footerr"
        | "footerf" => Group::Part(Part::Margin),
        "shptxt" | "dptxbxtext" => Group::Part(Part::TextBox),
        "field" => Group::Part(Part::Field),
        "mmath" => Group::Part(Part::Math),
        "pict" => Group::Part(Part::Picture),
        "objdata" => Group::Part(Part::Object),
        _ => return None,
    })
}
