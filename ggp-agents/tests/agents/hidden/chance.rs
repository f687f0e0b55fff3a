//! Search where chance moves in plain sight.
