//! Which values a provider's settings accept.

use calzone_models::Models;

#[test]
fn a_region_names_no_other_service() {
    let field = Models::kind("bedrock").unwrap().field("region").unwrap();
    for region in ["us-west-2", "ap-southeast-7", "us-gov-west-1", "eusc-de-east-1"] {
        assert!(field.check(region).is_ok(), "{region}");
    }
    for other in ["s3", "s3-us-west-2", "s3-external-1", "s3-accelerate", "compute-1", "s3.us-west-2", "us-west-"] {
        assert!(field.check(other).is_err(), "{other}");
    }
}
