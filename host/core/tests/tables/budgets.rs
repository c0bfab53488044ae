//! How amounts in a budget are written.

use calzone_core::Measure;

#[test]
fn amounts_read_as_a_person_would_say_them() {
    for (measure, amount, words) in [
        (Measure::Steps, 1.0, "1 step"),
        (Measure::Tokens, 1_002_030.0, "1,002,030 tokens"),
        (Measure::Dollars, 0.0042, "$0.0042"),
        (Measure::Dollars, 12.5, "$12.50"),
        (Measure::Minutes, 0.5, "30 seconds"),
        (Measure::Minutes, 90.2, "90 minutes"),
    ] {
        assert_eq!(measure.in_words(amount), words);
    }
}
