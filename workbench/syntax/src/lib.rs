//! Sources, diagnostics and syntax objects.
