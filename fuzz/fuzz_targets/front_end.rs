//! Any bytes give checked rules that are standard GDL too, and warnings that print, or a short message that names a place.
#![no_main]

use ggp_compiler::why::Inquiry;
use ggp_compiler::{ErrorKind, Sheet};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match Sheet::from_bytes("fuzz.kif", bytes) {
        Ok(sheet) => {
            assert!(sheet.warnings().iter().all(|warning| warning.to_string().len() < 10_000));
            // A game carries this text, and players parse it again.
            let again = Sheet::parse("fuzz.kif", sheet.text()).expect("the decoded text is as valid as the bytes");
            assert_eq!(again.to_string(), sheet.to_string());
            // `explain` reads the sentences again, and remote players get them in standard GDL.
            _ = Inquiry::new(&sheet);
            assert!(!sheet.transcript().to_string().is_empty());
            if let Err(error) = Sheet::parse("standard.kif", &sheet.to_standard_gdl()) {
                assert!(error.to_string().contains("limit"), "{error}");
            }
            let constants = sheet.constants();
            assert_eq!(sheet.with_constants(constants.clone()).expect("the values are the same").constants(), constants);
        }
        Err(error) => {
            let message = error.to_string();
            assert_eq!(error.kind(), ErrorKind::Fault);
            assert!(message.len() < 10_000 && message.contains("fuzz.kif"), "{message}");
        }
    }
});
