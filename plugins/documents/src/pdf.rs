//! Draws each page on a device that only notes where the glyphs stand, and how much is picture.

use calzone_plugin::{Error, Result};
use hayro_interpret::font::{Glyph, GlyphRun};
use hayro_interpret::hayro_cmap::BfString;
use hayro_interpret::hayro_syntax::{LoadPdfError, Pdf};
use hayro_interpret::kurbo::{Affine, BezPath, Point, Rect, Vec2};
use hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps, InterpreterCache,
    InterpreterSettings, SoftMask, TransformExt, interpret_page,
};

use crate::layout::{self, Mark};
use crate::{Contents, damaged, within_text_limit};

/// Glyphs are drawn on a square of this many units.
const EM: f64 = 1000.0;
/// A picture with fewer letters than this is still a scan, since a scanner's app may stamp its name or a page number.
const STAMP_CHARS: usize = 40;
/// Angles are rounded to this many degrees. Text at another angle, such as a watermark, is kept apart.
const TURN_DEGREES: f64 = 5.0;

pub fn read(bytes: Vec<u8>) -> Result<Contents> {
    let pdf = Pdf::new(bytes).map_err(|error| match error {
        LoadPdfError::Decryption(_) => Error::invalid("it has a password. Save a copy without one"),
        LoadPdfError::Invalid => damaged("it has no pages that can be found"),
    })?;
    let cache = InterpreterCache::new();
    let pages = pdf.pages();
    let mut text = String::new();
    let mut scans = 0;
    let mut read = 0;
    for (number, page) in (1..).zip(pages.iter()) {
        let (width, height) = page.render_dimensions();
        let area = Rect::new(0.0, 0.0, width.into(), height.into());
        let mut context = Context::new(
            page.initial_transform(true).to_kurbo(),
            area,
            &cache,
            pdf.xref(),
            InterpreterSettings::default(),
        );
        let mut seen = Seen::default();
        interpret_page(page, &mut context, &mut seen);

        let words = layout::lines(seen.marks);
        let letters = words.chars().filter(|it| !it.is_whitespace()).count();
        let is_scan =
            seen.pictured > 0.0 && (letters == 0 || (letters < STAMP_CHARS && seen.pictured > area.area() / 2.0));
        let remark = match () {
            () if is_scan => ": a scan or a picture, whose text can't be read",
            () if words.matches(char::REPLACEMENT_CHARACTER).count() * 2 > letters => {
                ": its fonts don't say which letters they show"
            }
            () if letters == 0 => ": no text",
            () => "",
        };
        scans += usize::from(is_scan);
        read += usize::from(remark.is_empty());
        text += &format!("[Page {number} of {}{remark}]\n{words}\n", pages.len());
        within_text_limit(&text)?;
    }
    let is_scan = scans > 0 && read == 0;
    Ok(Contents { text: (!is_scan).then_some(text), pages: Some(pages.len()) })
}

#[derive(Default)]
struct Seen {
    marks: Vec<Mark>,
    /// Images cover this much of the page's area.
    pictured: f64,
}

impl<'a> Device<'a> for Seen {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, _: &DrawMode) {
        for glyph in run.glyphs() {
            let text = match glyph.as_unicode() {
                Some(BfString::Char(letter)) => letter.to_string(),
                Some(BfString::String(letters)) => letters,
                None => char::REPLACEMENT_CHARACTER.to_string(),
            };
            let advance = match &**glyph {
                Glyph::Outline(glyph) => glyph.advance_width(),
                Glyph::Type3(glyph) => glyph.advance_width(),
            };
            let place = props.transform * glyph.transform();
            let at = place * Point::ZERO;
            let along: Vec2 = place * Point::new(EM, 0.0) - at;
            let size = (place * Point::new(0.0, EM) - at).hypot();
            let width = along.hypot() * advance.map_or(0.5, |advance| f64::from(advance) / EM);
            // The glyph's position is rotated so that its text reads from left to right.
            let turn = (along.atan2().to_degrees() / TURN_DEGREES).round().rem_euclid(360.0 / TURN_DEGREES);
            let Point { x, y } = Affine::rotate(-(turn * TURN_DEGREES).to_radians()) * at;
            let turn = turn as u8;
            self.marks.push(Mark { text, turn, x, y, width, size });
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        self.pictured += props.transform.determinant().abs() * f64::from(image.width()) * f64::from(image.height());
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'a>, _: &DrawMode) {}

    fn push_clip_path(&mut self, _: &ClipPath) {}

    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode) {}

    fn pop_clip(&mut self) {}

    fn pop_transparency_group(&mut self) {}
}
