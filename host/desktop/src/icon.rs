//! The tray's picture. The count is drawn into it, because most Linux trays show no text beside an icon.

use tauri::image::Image;

const LOGO: &[u8] = include_bytes!("../icon.png");
const BADGE: [u8; 4] = [0xf5, 0xc4, 0x51, 0xff];
const INK: [u8; 4] = [0x21, 0x1d, 0x19, 0xff];
/// The side of one cell of a glyph, in pixels.
const CELL: usize = 24;

/// The digits and a plus, each as five rows of three cells, one octal digit a row.
const GLYPHS: [u16; 11] =
    [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71122, 0o75757, 0o75717, 0o02720];

/// Draws the icon with a count. The icon is faded if the count is unknown.
pub fn with_count(count: Option<u32>) -> tauri::Result<Image<'static>> {
    let logo = Image::from_bytes(LOGO)?;
    let side = logo.width() as usize;
    let mut bytes = logo.rgba().to_vec();
    let (pixels, _) = bytes.as_chunks_mut::<4>();
    let glyphs = match count {
        None => {
            pixels.iter_mut().for_each(|[.., alpha]| *alpha /= 3);
            &[]
        }
        Some(0) => &[][..],
        Some(count @ 1..=9) => &GLYPHS[count as usize..][..1],
        Some(_) => &GLYPHS[9..],
    };
    if !glyphs.is_empty() {
        // The badge goes in the top right corner, with a margin of one cell around each glyph.
        let width = (4 * glyphs.len() + 1) * CELL;
        for (y, x) in (0..7 * CELL).flat_map(|y| (0..width).map(move |x| (y, x))) {
            let (row, column) = (y / CELL, x / CELL % 4);
            let is_inside = (1..=5).contains(&row) && column > 0;
            let is_ink = is_inside && glyphs[x / CELL / 4] >> (3 * (5 - row) + 3 - column) & 1 == 1;
            pixels[y * side + side - width + x] = if is_ink { INK } else { BADGE };
        }
    }
    Ok(Image::new_owned(bytes, logo.width(), logo.height()))
}

#[test]
fn each_count_has_a_picture_of_its_own_up_to_nine() {
    let picture = |count| with_count(count).unwrap().rgba().to_vec();
    let pictures: std::collections::HashSet<_> = (0..=10).map(Some).chain([None]).map(picture).collect();
    assert_eq!(pictures.len(), 12);
    assert!(picture(Some(10)) == picture(Some(u32::MAX)));
}
