//! Shapes, tables, charts, diagrams and pictures, which Word, PowerPoint and Excel share.

use super::{
    bullets::{LEVELS, Numbers, bullet},
    charts,
    package::{Part, alternative},
    placeholders::{Templates, bounds, is_title, placeholder},
    shape_text::{linked_text_of, text_of},
};
use crate::{
    pictures, reading_order,
    runs::links::address_after,
    table::{Grid, Header},
    tree::Element,
    writer::{Source, Writer},
};
use citelet_document::{BlockKind, Result};

/// Drawings measure in English metric units.
const UNITS_IN_A_POINT: f32 = 12_700.0;

/// Writes all that is drawn in `element`.
pub fn write(part: &Part, element: Element, out: &mut Writer) -> Result<()> {
    Drawing { part, templates: Templates::default(), size: None }.write(element, out)
}

pub struct Drawing<'a> {
    pub part: &'a Part<'a>,
    pub templates: Templates<'a>,
    /// That of the slide.
    pub size: Option<(f32, f32)>,
}

fn is_set(element: Element, switch: &str) -> bool {
    matches!(element.attribute(switch), Some("1" | "true"))
}

/// The name, description and link of a shape.
fn identity(shape: Element<'_>) -> Option<Element<'_>> {
    shape.first_element()?.child("cNvPr")
}

impl Drawing<'_> {
    /// Leaves out a slide's title and its repeated footer.
    pub fn write(&self, element: Element, out: &mut Writer) -> Result<()> {
        match element.name() {
            "sp" if is_title(element)
                || matches!(placeholder(element), Some("sldNum" | "dt" | "ftr" | "hdr")) => {}
            "sp" => self.write_shape(element, out),
            "pic" => {
                write_description(identity(element), out);
                write_picture(self.part, element, out);
            }
            "tbl" => self.write_table(element, out)?,
            "chart" | "relIds" => write_linked(self.part, element, out)?,
            // think-cell keeps its settings in an object on each slide.
            "oleObj"
                if element.attribute("progId").is_some_and(|own| own.starts_with("TCLayout")) => {}
            "oleObj" if self.part.target(element, "id").is_some() => {
                write_embedded(self.part, element, out)
            }
            "AlternateContent" => {
                alternative(element).map_or(Ok(()), |chosen| self.write(chosen, out))?
            }
            "spTree" | "grpSp" => self.write_group(element, out)?,
            name => {
                write_description(identity(element).filter(|_| name == "graphicFrame"), out);
                element.children().try_for_each(|child| self.write(child, out))?
            }
        }
        Ok(())
    }

    fn write_group(&self, group: Element, out: &mut Writer) -> Result<()> {
        write_description(identity(group), out);
        let shapes = group.children().filter_map(|shape| match shape.name() {
            "AlternateContent" => alternative(shape)?.first_element(),
            "sp" | "pic" | "grpSp" | "graphicFrame" => Some(shape),
            _ => None,
        });
        // A background would join all that lies on it into one block.
        let (texts, others): (Vec<_>, Vec<_>) =
            shapes.filter(|shape| !is_title(*shape)).partition(|shape| {
                shape.name() == "graphicFrame"
                    || shape.find_all("t").any(|run| !run.text().trim().is_empty())
            });
        let place =
            |shape| bounds(shape).or_else(|| self.templates.inherited(shape).find_map(bounds));
        for shape in reading_order::sorted(&texts, place)
            .into_iter()
            .chain(reading_order::sorted(&others, place))
        {
            let first = out.document.blocks.len();
            self.write(shape, out)?;
            let slide = self.size.filter(|_| group.name() == "spTree");
            if identity(shape).is_some_and(|own| is_set(own, "hidden"))
                || slide.zip(bounds(shape)).is_some_and(|(slide, own)| own.is_outside(slide))
            {
                out.mark_hidden(first);
            }
        }
        Ok(())
    }

    fn write_shape(&self, shape: Element, out: &mut Writer) {
        write_description(identity(shape), out);
        let first = out.document.blocks.len();
        let is_body = placeholder(shape) == Some("body");
        let lists = self.templates.list_styles(shape);
        let mut numbers = Numbers::default();
        for paragraph in shape.find_all("p") {
            let text = linked_text_of(self.part, paragraph);
            if text.trim().is_empty() {
                continue;
            }
            let properties = paragraph.child("pPr");
            let level = properties.and_then(|own| own.number("lvl")).unwrap_or(0).min(LEVELS - 1);
            let name = format!("lvl{}pPr", level + 1);
            let inherited = lists.iter().filter_map(|list| list.child(&name));
            let bullet = properties.into_iter().chain(inherited).find_map(bullet);
            let label = numbers.next(level, bullet);
            if bullet.map_or(is_body, |bullet| bullet.name() != "buNone") {
                out.push(BlockKind::ListItem, level as u8 + 1, &format!("{label} {}", text.trim()));
            } else {
                out.paragraph(&text);
            }
        }
        // A button is a link as a whole.
        let address = identity(shape).and_then(|own| self.part.address(own.child("hlinkClick")?));
        if let Some((last, address)) = out.document.blocks[first..].last_mut().zip(address) {
            last.text.extend(address_after(&last.text, address));
        }
    }

    fn write_table(&self, table: Element, out: &mut Writer) -> Result<()> {
        let mut grid = Grid::default();
        for (number, row) in (0..).zip(table.children_named("tr")) {
            for (column, cell) in (0..).zip(row.children_named("tc")) {
                if !is_set(cell, "vMerge") && !is_set(cell, "hMerge") {
                    let more = |span| {
                        cell.number::<u16>(span).map_or(0, |span| u32::from(span.max(1)) - 1)
                    };
                    grid.merge(
                        number..=number + more("rowSpan"),
                        column..=column + more("gridSpan"),
                    );
                    grid.set(number, column, &linked_text_of(self.part, cell))?;
                }
            }
        }
        grid.write(Header::Guessed, out)
    }
}

/// The alternative text of a picture or shape.
pub fn write_description(properties: Option<Element>, out: &mut Writer) {
    let stated = ["title", "descr", "alt"].iter().filter_map(|name| properties?.attribute(name));
    let mut texts: Vec<_> = stated.filter_map(pictures::description).collect();
    texts.dedup();
    texts.iter().for_each(|text| out.paragraph(text));
}

pub fn write_picture(part: &Part, picture: Element, out: &mut Writer) {
    if let Some(path) = picture.find("blip").and_then(|blip| part.target(blip, "embed")) {
        let size = bounds(picture)
            .map(|own| (own.width / UNITS_IN_A_POINT, own.height / UNITS_IN_A_POINT));
        out.picture(Source::Part(path.into()), size.filter(|size| size.0 > 0.0));
    }
}

/// The file that an object's `r:id` points to.
pub fn write_embedded(part: &Part, object: Element, out: &mut Writer) {
    if let Some(path) = part.target(object, "id") {
        out.embed(path.rsplit('/').next().unwrap_or(path), Source::Part(path.into()));
    }
}

/// Writes the chart or SmartArt diagram that `link` points to.
pub fn write_linked(part: &Part, link: Element, out: &mut Writer) -> Result<()> {
    let Some(path) = part.target(link, "id").or(part.target(link, "dm")) else { return Ok(()) };
    let tree = part.archive.tree_if_any(path)?;
    if link.name() == "relIds" {
        tree.root().find_all("p").for_each(|paragraph| out.paragraph(&text_of(paragraph)));
        return Ok(());
    }
    charts::write(&tree, out)
}
